// Where the wrappers find their other parts. All but clang are found from the
// running program, so the tree can be moved, and a build tree is one too.

#ifndef FOOTFALL_DRIVER_INSTALLATION_H
#define FOOTFALL_DRIVER_INSTALLATION_H

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace footfall::driver {

class Installation {
public:
  /// This follows symbolic links, so a wrapper works through one.
  explicit Installation(const char *FirstWord)
      : Prefix(llvm::sys::path::parent_path(llvm::sys::path::parent_path(
            llvm::sys::fs::getMainExecutable(FirstWord, nullptr)))) {}

  std::string footfall() const { return Prefix + "/bin/footfall"; }
  std::string privateDirectory() const { return Prefix + "/lib/footfall"; }
  std::string file(llvm::StringRef Name) const {
    return privateDirectory() + "/" + Name.str();
  }
  std::string plugin() const { return file("footfall_pass.so"); }
  /// Has only footfall.h. The prefix's own may have other packages' headers,
  /// which a build would not have found with a plain compiler.
  std::string includeDirectory() const { return file("include"); }

  /// The one that the plugin was built for.
  static std::string clang() { return FOOTFALL_CLANG; }

private:
  std::string Prefix;
};

} // namespace footfall::driver

#endif
