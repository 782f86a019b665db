// Tells a file from every other, as stat does.

#ifndef FOOTFALL_ABI_FILEID_H
#define FOOTFALL_ABI_FILEID_H

#include <stdint.h>

namespace footfall {

/// All zeroes for none. The loader keeps one of this layout for each module.
struct FileId {
  uint64_t Device = 0, Inode = 0;
  explicit operator bool() const { return Device || Inode; }
  bool operator==(const FileId &) const = default;
};

} // namespace footfall

#endif
