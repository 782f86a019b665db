// A library right in one of the loader's default directories is the system's,
// however it was found: gnatmake, for one, gives programs a RUNPATH with links
// to there. So is one further down, such as a module of iconv or PAM, unless
// the program shows that the directory is its own, as those that are installed
// in /usr/lib/NAME do.

#include "run/SystemLibraries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::run {
namespace {

constexpr StringLiteral Roots[] = {"/lib", "/lib64", "/usr/lib", "/usr/lib64"};

bool isBelow(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory) && Path.starts_with("/");
}

bool isBelowRoot(StringRef Path) {
  return any_of(Roots, [&](StringRef Root) { return isBelow(Path, Root); });
}

bool isDefault(StringRef Directory) {
  Directory.consume_back("/x86_64-linux-gnu");
  return is_contained(Roots, Directory);
}

} // namespace

bool isNeverInstrumented(StringRef Library) {
  return is_contained<StringRef>(
      {"libc.so.6", "ld-linux-x86-64.so.2", "libfootfall_rt.so"},
      sys::path::filename(Library));
}

bool isSystemLibrary(StringRef Library, StringRef Program, bool IsOnRunPath) {
  if (!isBelowRoot(Library))
    return false;
  if (isDefault(sys::path::parent_path(Library)))
    return true;
  StringRef Home = sys::path::parent_path(Program);
  Home.consume_back("/bin");
  bool IsBesideProgram =
      isBelowRoot(Home) && !isDefault(Home) && isBelow(Library, Home);
  return !IsOnRunPath && !IsBesideProgram;
}

} // namespace footfall::run
