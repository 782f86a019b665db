// A #line directive can name anything, so only a regular file is opened, and
// only as much of it is read as its size says: some files in /proc never end.

#include "instrument/metadata/Digest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace footfall::metadata {

sys::TimePoint<> modificationTime(StringRef Path) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status) ? sys::TimePoint<>::max()
                                       : Status.getLastModificationTime();
}

std::string digestFile(StringRef Path, sys::TimePoint<> Compiled) {
  constexpr uint64_t LargestSource = uint64_t{256} << 20;
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status) ||
      Status.getSize() > LargestSource)
    return "";
  if (Status.getLastModificationTime() > Compiled)
    return Outdated.str();
  auto Text = MemoryBuffer::getFileSlice(Path, Status.getSize(), 0,
                                         /*IsVolatile=*/true);
  if (!Text)
    return "";
  return toStringRef(MD5::hash(arrayRefFromStringRef((*Text)->getBuffer())))
      .str();
}

} // namespace footfall::metadata
