// Each file is opened once and known by its first bytes, so a pipe will do.

#include "input/Members.h"
#include "import/GperftoolsFile.h"
#include "import/Gzip.h"
#include "import/Import.h"
#include "input/Executable.h"
#include "input/Gperftools.h"
#include "input/Inputs.h"
#include "input/perf/PerfData.h"
#include "trace/FieldWriter.h"
#include "trace/Limits.h"
#include "trace/MergedReader.h"
#include "trace/Reader.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <unordered_map>

using namespace llvm;
using footfall::trace::FileKind;
using footfall::trace::inFile;
using footfall::trace::Member;

namespace footfall::input {
namespace {

/// Progress is told in these parts of a file.
constexpr uint64_t StepsInFile = 1000;

/// The same for a file and for its member in a merged file, wherever they are.
uint64_t identityOf(const Member &M) {
  trace::FieldWriter Facts;
  Facts.string(sys::path::filename(M.Path));
  if (!M.Set)
    return xxh3_64bits(Facts.number(xxh3_64bits(M.Bytes)).take());
  const trace::Process &Run = M.Set->Run;
  Facts.string(Run.Host).number(Run.pid());
  return xxh3_64bits(Facts.number(Run.StartNs).number(Run.SaveNumber).take());
}

class Walker {
public:
  Walker(const Selection &Wanted, const Walk &How) : Wanted(Wanted), How(How) {}

  Error run() {
    if (Error E = sortInputs())
      return E;
    for (const std::string &Path : Files)
      if (Error E = read(Path, Role::Full))
        return E;
    for (Program &P : Programs)
      if (Error E = P.IsUsed ? Error::success() : readBeside(P))
        return E;
    for (const std::string &Path : Found)
      if (Error E = read(Path, Role::Found))
        return E;
    return Output.empty() ? Error::success() : read(Output, Role::Output);
  }

private:
  enum class Role : uint8_t { Full, Found, Output };

  struct Program {
    std::unique_ptr<Executable> File;
    std::string Path;
    /// Or given by a flag, so that it need not be.
    bool IsUsed;
  };

  Error sortInputs() {
    Expected<std::vector<InputFile>> Inputs = findInputs(Wanted.Paths);
    if (!Inputs)
      return Inputs.takeError();
    for (const std::string &Path : Wanted.Executables)
      Programs.push_back({nullptr, Path, true});
    for (const auto &[Path, IsNamed] : *Inputs) {
      FileKind Kind = trace::kindOf(Path);
      if (Kind == FileKind::Other &&
          StringRef(startOf(Path)).starts_with(ELF::ElfMagic))
        Programs.push_back({nullptr, Path, false});
      else if (Kind == FileKind::Merged &&
               sys::fs::equivalent(Path, How.Output))
        Output = Path;
      else
        (Kind == FileKind::Merged && !IsNamed ? Found : Files).push_back(Path);
    }
    NumFiles = Inputs->size();
    return Error::success();
  }

  Error readBeside(Program &P) {
    SmallString<256> Path = sys::path::parent_path(P.Path);
    sys::path::append(Path, "gmon.out");
    if (!sys::fs::exists(Path))
      return createStringError(
          P.Path + ": not a Footfall profile but a program, with no gmon.out "
                   "beside it; name the profile that it wrote");
    if (any_of(GmonFiles, [&](StringRef Other) {
          return sys::fs::equivalent(Other, Path);
        }))
      return createStringError(
          P.Path + " wrote none of the gmon.out files; leave it out");
    Only = &P;
    Error Result = read(Path, Role::Full);
    Only = nullptr;
    return Result;
  }

  Expected<std::shared_ptr<trace::Source>> open(StringRef Path) const {
    if (!Wanted.Copies || sys::fs::is_regular_file(Path))
      return trace::Source::open(Path);
    std::shared_ptr<trace::Source> &Copy = (*Wanted.Copies)[Path];
    if (Error E =
            Copy ? Error::success() : trace::Source::open(Path).moveInto(Copy))
      return E;
    return Copy;
  }

  Error read(StringRef Path, Role As) {
    tell(0, 1);
    Expected<std::shared_ptr<trace::Source>> File = open(Path);
    if (!File)
      return inFile(Path, File.takeError());
    Error Result = trace::kindOf(**File) == FileKind::Merged
                       ? readMerged(*File, Path, As)
                       : readSingle(*File, Path);
    ++NumRead;
    return Result;
  }

  void tell(uint64_t Done, uint64_t Size) const {
    if (Wanted.Tell)
      Wanted.Tell(NumRead * StepsInFile + Done * StepsInFile / Size,
                  NumFiles * StepsInFile);
  }

  Error readMerged(const std::shared_ptr<trace::Source> &File, StringRef Path,
                   Role As) {
    std::unordered_map<uint64_t, uint32_t> Own;
    auto Take = [&](Member &M, uint64_t Done) -> Error {
      tell(Done, File->size());
      if (mayOverlap()) {
        uint64_t Identity = identityOf(M);
        Times &Seen = Taken[Identity];
        if (As != Role::Full &&
            ++Own[Identity] <= (As == Role::Found ? Seen.Loose : Seen.All))
          return Error::success();
        Seen.All += As != Role::Output;
      }
      return How.TakeMember(M);
    };
    return trace::readMerged(File, Path, How.Frames, {Take, How.TakeSource});
  }

  Error readSingle(const std::shared_ptr<trace::Source> &File, StringRef Path) {
    // The reader has the words for an empty file, and for a cut header.
    std::string Magic = File->bytesAt(0, sizeof(file::Magic));
    bool IsOwn = trace::kindOf(*File) == FileKind::Single ||
                 (File->size() < sizeof(file::Header) &&
                  StringRef("FOOTFALL").starts_with(Magic));
    Expected<Member> M =
        IsOwn ? trace::readMember(File, How.Frames) : readForeign(*File, Path);
    if (!M)
      return inFile(Path, M.takeError());
    M->Path = Path;
    if (mayOverlap()) {
      Times &Seen = Taken[identityOf(*M)];
      ++Seen.Loose;
      ++Seen.All;
    }
    return How.TakeMember(*M);
  }

  bool mayOverlap() const { return !Found.empty() || !Output.empty(); }

  Expected<Member> readForeign(const trace::Source &File, StringRef Path) {
    std::string Start = File.bytesAt(0, imports::TellingBytes);
    if (imports::recognise(Start) == imports::Likeness::None)
      return imports::unknownFormat(Start);
    Member M;
    std::optional<sys::TimePoint<>> Written;
    if (sys::fs::file_status Status;
        !sys::fs::status(Path, Status) && sys::fs::is_regular_file(Status)) {
      Written = Status.getLastModificationTime();
      M.ModifiedNs = Written->time_since_epoch().count();
    }
    auto NameSamples = [&](const trace::Source &From) -> Expected<Member> {
      Expected<imports::PerfSamples> All = perf::readSamples(From, Written);
      if (!All)
        return All.takeError();
      M.Bytes = All->encode();
      return std::move(M);
    };
    if (imports::isPerfData(Start) && !imports::isEncodedPerfData(Start))
      return NameSamples(File);
    if (File.size() > trace::LargestImport)
      return createStringError("it is larger than the limit of " +
                               Twine(trace::LargestImportInWords) +
                               " for an imported file");
    M.Bytes = File.bytesAt(0, trace::LargestImport);
    // The importer refuses one that expands too far, or is cut.
    imports::Gunzipped Inner;
    if (imports::isGzip(Start))
      if (Inner = imports::gunzip(Start, imports::TellingBytes);
          (imports::isGmon(Inner.Bytes) || imports::isPerfData(Inner.Bytes) ||
           imports::isGperftools(Inner.Bytes)) &&
          !imports::gunzippedSizeExceeds(M.Bytes, trace::LargestImport))
        Inner = imports::gunzip(M.Bytes, trace::LargestImport);
    StringRef Expanded = Inner.IsWhole ? StringRef(Inner.Bytes) : "";
    if (imports::isPerfData(Expanded))
      return NameSamples(trace::Source(Expanded));
    StringRef Plain = Expanded.empty() ? StringRef(M.Bytes) : Expanded;
    if (imports::isGperftools(Plain)) {
      if (Error E = convertGperftools(Plain, Written).moveInto(M.Bytes))
        return E;
    } else if (imports::isGmon(Plain))
      if (Error E = findSymbols(Plain, Path).moveInto(M.Symbols))
        return E;
    return M;
  }

  /// Empty if no program was named.
  Expected<std::string> findSymbols(StringRef Bytes, StringRef Path) {
    GmonFiles.push_back(Path.str());
    std::vector<Program *> Candidates;
    for (Program &P : Programs) {
      if (Only && Only != &P)
        continue;
      if (!P.File)
        if (Error E = Executable::open(P.Path).moveInto(P.File))
          return E;
      // Two builds can look alike, so one in the same directory comes first.
      bool IsBeside =
          sys::path::parent_path(P.Path) == sys::path::parent_path(Path);
      Candidates.insert(IsBeside ? Candidates.begin() : Candidates.end(), &P);
    }
    if (Candidates.empty())
      return "";
    Expected<imports::GmonFile> Gmon = imports::parseGmon(Bytes);
    if (!Gmon)
      return Gmon.takeError();
    for (Program *P : Candidates)
      if (std::optional<imports::Symbols> Table = P->File->explain(*Gmon)) {
        P->IsUsed = true;
        return imports::encodeSymbols(*Table);
      }
    return createStringError("its addresses do not fit " + Candidates[0]->Path +
                             "; name the program that wrote it, as it was "
                             "built then");
  }

  struct Times {
    uint32_t Loose = 0, All = 0;
  };

  const Selection &Wanted;
  const Walk &How;
  std::vector<std::string> Files, GmonFiles;
  /// The merged files that give way to the others.
  std::vector<std::string> Found;
  std::string Output;
  std::vector<Program> Programs;
  const Program *Only = nullptr;
  uint64_t NumRead = 0, NumFiles = 0;
  /// By identity.
  std::unordered_map<uint64_t, Times> Taken;
};

} // namespace

Error forEachMember(const Selection &Wanted, const Walk &How) {
  return Walker(Wanted, How).run();
}

Expected<profile::Profile> importMember(const Member &M, StringRef Event) {
  Expected<profile::Profile> P =
      imports::importProfile(M.Bytes, {Event, M.Symbols});
  if (!P)
    return inFile(M.Path, P.takeError());
  for (profile::Set &S : P->Sets) {
    S.Path = M.Path;
    // It is the best that can tell whether a source has changed since.
    S.Run.StartNs = S.Run.StartNs ? S.Run.StartNs : M.ModifiedNs;
  }
  std::string &Damage = P->Sets.back().Damage;
  Damage += (Damage.empty() || M.Damage.empty() ? "" : ", and ") + M.Damage;
  return P;
}

} // namespace footfall::input
