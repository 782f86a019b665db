// A cache sees the wrapper and its arguments, but not FOOTFALL_FLAGS, the
// plugin or the clang behind them. So a digest of those goes into whatever
// caches ask a compiler for: the preprocessor's output, or for Go its version.
//
// In its direct and depend modes, ccache does not run the wrapper at all before
// it decides, and no file that it looks at can show the environment. The header
// that has the digest, ccache.h, therefore rules those modes out, unless
// ccache has been told to ask for the version each time.

#include "CompilerCache.h"
#include "Ancestors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace footfall::driver {
namespace {

/// Nothing if it fails.
std::optional<std::string> outputOf(ArrayRef<StringRef> Words) {
  SmallString<128> Path;
  if (sys::fs::createTemporaryFile("footfall-cache", "", Path))
    return std::nullopt;
  FileRemover Remover(Path);
  if (sys::ExecuteAndWait(Words[0], Words, std::nullopt, {"", Path.str(), ""}))
    return std::nullopt;
  auto Text = MemoryBuffer::getFile(Path);
  return Text ? std::optional((*Text)->getBuffer().str()) : std::nullopt;
}

/// Its program, which is empty if that is not known; or nothing, if no ccache
/// is running the wrapper. Since 4.7 it sets a variable for the compiler, lest
/// that run it again. Earlier versions show only as a parent.
std::optional<std::string> findCcache() {
  for (Ancestor &Process : findAncestors())
    if (sys::path::filename(Process.Program).starts_with("ccache"))
      return std::move(Process.Program);
  if (!sys::Process::GetEnv("CCACHE_DISABLE"))
    return std::nullopt;
  ErrorOr<std::string> Found = sys::findProgramByName("ccache");
  return Found ? *Found : "";
}

/// What -P leaves out of a key, and the probes' metadata has: the sources'
/// paths, lines and digests.
std::string positionsOf(ArrayRef<std::string> Words) {
  const std::string Clang = Installation::clang();
  SmallVector<StringRef> Line{Clang, "-C"};
  copy_if(Words, std::back_inserter(Line), [](StringRef Word) {
    return Word != "-P" && Word != "-fminimize-whitespace";
  });
  return outputOf(Line).value_or("");
}

uint64_t digestOf(const Facts &Line, ArrayRef<std::string> Added,
                  const Installation &Home) {
  std::string Text = join(Added, "\n");
  raw_string_ostream Out(Text);
  if (auto Plugin = MemoryBuffer::getFile(Home.plugin()))
    Out << '\n' << (*Plugin)->getBuffer();
  if (sys::fs::file_status Clang; !sys::fs::status(Home.clang(), Clang))
    Out << '\n'
        << Clang.getSize() << ' '
        << sys::toTimeT(Clang.getLastModificationTime());
  // The probes' metadata has absolute paths. ccache expects those only with -g.
  if (SmallString<128> Here; !Line.MapsPaths && !sys::fs::current_path(Here))
    Out << '\n' << Here;
  return xxh3_64bits(Text);
}

} // namespace

bool isUnderCcache() { return findCcache().has_value(); }

std::string versionFor(const Facts &Line, ArrayRef<std::string> Added,
                       const Installation &Home) {
  return "Footfall version " FOOTFALL_VERSION " (" +
         utohexstr(digestOf(Line, Added, Home)) + ")\n";
}

CacheText cacheText(const Facts &Line, ArrayRef<std::string> Added,
                    ArrayRef<std::string> Given, const Installation &Home) {
  if (Line.AsksForVersion)
    // Go has the directory in its key where it matters.
    return {.Error = versionFor({.MapsPaths = true}, Added, Home)};
  if (!Line.PreprocessesForCache)
    return {};
  // Only space can be added to output without line markers.
  std::vector<std::string> Words = Added;
  append_range(Words, Given);
  const uint64_t Digest =
      digestOf(Line, Added, Home) ^ xxh3_64bits(positionsOf(Words));
  std::string Spaces;
  for (uint64_t Bit = 1; Bit; Bit <<= 1)
    Spaces += Digest & Bit ? '\t' : ' ';
  return {.Output = Spaces + '\n'};
}

std::vector<std::string> cacheOptions(const Facts &Line,
                                      ArrayRef<std::string> Added,
                                      const Installation &Home) {
  const std::optional<std::string> Cache = findCcache();
  if (!Cache && !Line.WritesLineMarkers)
    return {};
  // They can be in any of three files or the environment, so ccache is asked.
  const std::optional<std::string> Settings =
      Cache && !Cache->empty() ? outputOf({*Cache, "--show-config"}) : "";
  auto Has = [&](StringRef Pattern) {
    return Regex(Pattern, Regex::Newline).match(*Settings);
  };
  if (Settings && Has("compiler_check = (.*; *)?%compiler% -v *(;|$)"))
    return {};

  // The driver looks for a precompiled header only at its own first -include.
  std::vector<std::string> Words{"-Xclang", "-include", "-Xclang",
                                 Home.file("ccache.h")};
  // No setting makes ccache trust a header that is not a regular file. Newer
  // versions then cache nothing, so this is the last resort.
  if (!Settings || Has("sloppiness = .*time_macros"))
    append_range(Words,
                 std::array{"-Xclang", "-include", "-Xclang", "/dev/null"});
  if (Line.OnlyPreprocesses)
    Words.push_back("-DFOOTFALL_CACHE_KEY=\"<footfall-" +
                    utohexstr(digestOf(Line, Added, Home)) + ">\"");
  return Words;
}

} // namespace footfall::driver
