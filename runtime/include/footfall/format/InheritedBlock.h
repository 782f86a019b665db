// A forked child's first block, which has the addresses of its parent's
// records. Probes can count where a node is yet to be copied to.

#ifndef FOOTFALL_FORMAT_INHERITEDBLOCK_H
#define FOOTFALL_FORMAT_INHERITEDBLOCK_H

#include "footfall/format/ImageView.h"

namespace footfall::image {

/// As the block's NumCounters, which is zero in any other.
constexpr uint16_t InheritedMark = 1;

/// Whether there are counts that no node stands for.
inline bool hasStrayCounts(const View &Image) {
  const auto *Block = Image.get<RecordHeader>(FirstBlock);
  if (!Block || Block->NumCounters != InheritedMark)
    return false;
  bool Found = false;
  Image.forEachRecord([&](Ref R, RecordHeader Header) {
    if (Header.Type != Kind::Void || R - FirstBlock >= Block->Size)
      return;
    const auto *Words = Image.get<uint64_t>(R);
    for (uint32_t I = 1; I < Header.Size / sizeof(uint64_t) && !Found; ++I)
      Found = Words[I] != 0;
  });
  return Found;
}

} // namespace footfall::image

#endif
