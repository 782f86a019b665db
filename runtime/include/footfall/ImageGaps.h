// The gaps in a forked child's image. It keeps a few of its parent's records,
// at their old offsets, and its live file leaves out the pages between them.

#ifndef FOOTFALL_IMAGEGAPS_H
#define FOOTFALL_IMAGEGAPS_H

#include "footfall/Image.h"

namespace footfall::image::gap {

/// Of a live file that has gaps. Its finished form has none.
constexpr uint32_t Version = 4;

/// A record with no body. Only the first block has any.
constexpr Kind Record{13};

constexpr uint64_t PageSize = 4096;

struct Range {
  uint64_t Begin, End;
  constexpr uint64_t size() const { return End - Begin; }
};

/// What the file leaves out of a gap of \p Size bytes at \p At: its whole
/// pages, after its header. There may be none.
constexpr Range pagesLeftOut(uint64_t At, uint64_t Size) {
  uint64_t Begin = (At / PageSize + 1) * PageSize;
  uint64_t End = (At + Size) / PageSize * PageSize;
  return {Begin, End < Begin ? Begin : End};
}

} // namespace footfall::image::gap

#endif
