// Checks the files that a line names, and the libraries in its -L directories.
// One that only the linker can find gets the same message from the runtime.

#include "RetiredInputs.h"

#include "instrument/metadata/RetiredFiles.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace footfall::driver {
namespace {

/// The files that -l \p Name may mean. Which it is depends on -Bstatic.
std::vector<std::string> findLibrary(StringRef Name, const Facts &Line) {
  std::vector<std::string> Found;
  for (const std::string &Directory : Line.LibraryDirectories) {
    std::string Stem = (Directory + "/lib" + Name).str();
    if (Name.starts_with(":"))
      Found = {(Directory + "/" + Name.drop_front()).str()};
    else if (Line.Links == Link::Static)
      Found = {Stem + ".a"};
    else
      Found = {Stem + ".a", Stem + ".so"};
    erase_if(Found, [](StringRef Path) { return !sys::fs::exists(Path); });
    if (!Found.empty())
      break;
  }
  return Found;
}

} // namespace

Error checkInputs(const Facts &Line) {
  if (Line.Links == Link::None)
    return Error::success();
  for (const std::string &Path : Line.Inputs)
    if (Error E = metadata::checkNotRetired(Path))
      return E;
  auto IsUsable = [](StringRef Path) {
    return !errorToBool(metadata::checkNotRetired(Path));
  };
  for (const std::string &Name : Line.Libraries)
    if (std::vector<std::string> Files = findLibrary(Name, Line);
        !Files.empty() && none_of(Files, IsUsable))
      return metadata::checkNotRetired(Files.back());
  return Error::success();
}

} // namespace footfall::driver
