// Reads /proc, as proc(5) describes it. Without that there are no ancestors.

#include "Ancestors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace footfall::driver {
namespace {

/// Enough for subshells, a cache and an MPI wrapper, all at once.
constexpr size_t MostAncestors = 6;

std::string readFile(const Twine &Path) {
  auto File = MemoryBuffer::getFileAsStream(Path);
  return File ? (*File)->getBuffer().str() : "";
}

/// Zero if it is not known.
int parentOf(StringRef Directory) {
  std::string Status = readFile(Directory + "/stat");
  // The name may have blanks and brackets. The state comes next, then this.
  StringRef Field =
      getToken(getToken(StringRef(Status).rsplit(')').second).second).first;
  int Parent = 0;
  return to_integer(Field, Parent, 10) ? Parent : 0;
}

bool isBuildTool(StringRef Program) {
  return is_contained<StringLiteral>(
      {"make", "gmake", "bmake", "ninja", "samu"},
      sys::path::filename(Program));
}

} // namespace

std::vector<Ancestor> findAncestors() {
  std::vector<Ancestor> Found;
  for (int Pid = getppid(); Pid && Found.size() != MostAncestors;) {
    std::string Directory = "/proc/" + std::to_string(Pid);
    SmallString<128> Program;
    if (sys::fs::real_path(Directory + "/exe", Program) || isBuildTool(Program))
      break;
    Ancestor &Next = Found.emplace_back(Ancestor{std::string(Program), {}});
    std::string Line = readFile(Directory + "/cmdline");
    for (StringRef Word : drop_begin(split(Line, '\0')))
      Next.Arguments.push_back(Word.str());
    Pid = parentOf(Directory);
  }
  return Found;
}

} // namespace footfall::driver
