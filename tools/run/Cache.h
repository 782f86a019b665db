// Files that are slow to make, kept between runs and shared by concurrent ones.

#ifndef FOOTFALL_RUN_CACHE_H
#define FOOTFALL_RUN_CACHE_H

#include "run/Descriptors.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace footfall::run {

/// 32 hexadecimal digits. It guards against accidents, not against forgery.
std::string hashBytes(llvm::StringRef Bytes);
llvm::Expected<std::string> hashFile(const llvm::Twine &Path);

class Cache {
public:
  struct Entry {
    std::string Path;
    /// What its maker had to say.
    std::string Notes;
  };
  /// Writes a file at the path, and returns the notes.
  using Maker =
      llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)>;

  /// Where the environment says, and as large as it says.
  static llvm::Expected<Cache> open();

  /// \p Key is a hash. The file stays for as long as this object does.
  llvm::Expected<Entry> findOrMake(llvm::StringRef Key, Maker Make);

private:
  Cache(std::string Directory, uint64_t Capacity)
      : Directory(std::move(Directory)), Capacity(Capacity) {}

  void makeRoomFor(const std::string &NewEntry);

  std::string Directory;
  uint64_t Capacity;
  /// What this run can add before it measures the directory again.
  uint64_t Room = 0;
  std::vector<Descriptor> InUse;
};

} // namespace footfall::run

#endif
