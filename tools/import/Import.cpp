// Takes off any compression, finds the format, and runs its importer.

#include "import/Formats.h"
#include "import/GperftoolsFile.h"
#include "import/Gzip.h"
#include "import/PerfSamples.h"
#include "import/Text.h"
#include "trace/Limits.h"

#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace footfall::imports {
namespace {

struct Format {
  StringLiteral Name;
  bool IsText;
  Likeness Mark;
  bool (*Matches)(StringRef Start);
  Error (*Read)(StringRef Contents, const Hints &Given, Draft &To);
};

/// It is converted as it is read, so no merged file has one.
Error refuseGperftools(StringRef, const Hints &, Draft &) {
  return createStringError("its addresses have not been given names");
}

/// Those that have no mark of their own come last.
constexpr Format Formats[] = {
    {"gmon.out", false, Likeness::Strong, isGmon, readGmon},
    {"perf.data", false, Likeness::Strong, isPerfData, readPerfData},
    {"gperftools", false, Likeness::Strong, isGperftools, refuseGperftools},
    {"pprof", false, Likeness::Strong, isPprof, readPprof},
    {"callgrind", true, Likeness::Strong, isCallgrind, readCallgrind},
    {"Palm OS Emulator", true, Likeness::Strong, isPalmEmulator,
     readPalmEmulator},
    {"FunctionCheck", true, Likeness::Strong, isFunctionCheck,
     readFunctionCheck},
    {"gprof", true, Likeness::Strong, isGprofText, readGprofText},
    {"perf script", true, Likeness::Strong, isPerfScript, readPerfScript},
    {"folded", true, Likeness::Weak, isFolded, readFolded}};

const Format *findFormat(StringRef Bytes) {
  StringRef Start = Bytes.take_front(TellingBytes);
  std::string Storage;
  StringRef Text = tidyText(Start, Storage);
  // A stray zero byte is damage, and gets a message of its own.
  constexpr size_t BytesForEachZero = 100;
  bool IsText = Text.count('\0') * BytesForEachZero <= Text.size();
  const Format *Found = find_if(Formats, [&](const Format &F) {
    return F.IsText ? IsText && F.Matches(Text) : F.Matches(Start);
  });
  return Found == std::end(Formats) ? nullptr : Found;
}

} // namespace

Likeness recognise(StringRef Start) {
  const Format *Found = isGzip(Start)
                            ? findFormat(gunzip(Start, TellingBytes).Bytes)
                            : findFormat(Start);
  return Found ? Found->Mark : Likeness::None;
}

Error unknownFormat(StringRef Start) {
  if (isGzip(Start) &&
      StringRef(gunzip(Start, TellingBytes).Bytes).starts_with("FOOTFALL"))
    return createStringError("it is compressed with gzip; run gunzip on it");
  if (hasUTF16ByteOrderMark({Start.data(), Start.size()}))
    return createStringError(NotUtf8);
  return createStringError(
      "not a Footfall profile; name the .footfall file that a program built "
      "with footfall-cc wrote, or a file of perf, gprof, callgrind, pprof, "
      "gperftools, FunctionCheck, Palm OS Emulator or folded stacks");
}

Expected<profile::Profile> importProfile(StringRef Bytes, const Hints &Given) {
  Gunzipped Inner;
  if (isGzip(Bytes)) {
    // Measured first, so that a bomb takes no memory.
    if (gunzippedSizeExceeds(Bytes, trace::LargestImport))
      return createStringError("it expands to more than the limit of " +
                               Twine(trace::LargestImportInWords) +
                               " for an imported file");
    Inner = gunzip(Bytes, trace::LargestImport);
    if (!Inner.IsWhole)
      return createStringError("its gzip data is cut short or damaged; copy "
                               "or record it again");
  }
  StringRef Contents = isGzip(Bytes) ? Inner.Bytes : Bytes;
  const Format *Found = findFormat(Contents);
  if (!Found)
    return unknownFormat(Bytes);
  if (Found->IsText)
    Contents = tidyText(Contents, Inner.Bytes);
  Draft Result(Found->Name);
  if (Error E = Found->Read(Contents, Given, Result))
    return E;
  return Result.finish();
}

} // namespace footfall::imports
