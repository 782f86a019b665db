// The records of the heap, in an image.
//
// What only grows is counted in a Measure node at each slot that allocates, and
// so follows start, stop, clear and save. What is live is in a Holding, which
// any thread may change.
//
// There is no log from which to find the peak. Each peak has a mark instead,
// and a holding keeps its old amount at its first change under a new mark.

#ifndef FOOTFALL_FORMAT_HEAP_H
#define FOOTFALL_FORMAT_HEAP_H

#include "footfall/format/Image.h"

namespace footfall::image {

/// The counters of a Measure node whose owner is the Heap. Its entries are the
/// bytes that were allocated.
enum HeapCounter : uint32_t {
  /// Blocks freed before their thread's next allocation: by it, and by others.
  OwnTemporaries,
  OthersTemporaries,
  Regrowths,
  FirstSizeClass,
  NumHeapCounters = FirstSizeClass + file::NumSizeClasses,
};

/// Two amounts, each with a tag. They change together, in one instruction.
struct alignas(16) Amounts {
  static constexpr uint32_t AmountBits = 44, TagBits = 64 - AmountBits;
  static constexpr uint64_t Most = (uint64_t{1} << AmountBits) - 1;
  uint64_t Words[2];

  static constexpr Amounts of(uint64_t Live, uint64_t AtPeak, uint64_t Tags) {
    return {{(Live & Most) | Tags << AmountBits,
             (AtPeak & Most) | Tags >> TagBits << AmountBits}};
  }
  uint64_t live() const { return Words[0] & Most; }
  uint64_t atPeak() const { return Words[1] & Most; }
  uint64_t tags() const {
    return Words[0] >> AmountBits | Words[1] >> AmountBits << TagBits;
  }
  /// Relaxed, and so perhaps torn: a change checks it again.
  Amounts read() const {
    return {{__atomic_load_n(&Words[0], __ATOMIC_RELAXED),
             __atomic_load_n(&Words[1], __ATOMIC_RELAXED)}};
  }
};

struct Heap {
  /// Of all holdings. The first tag counts clears, and the second saves.
  Amounts Whole;
  /// A list.
  Ref Holdings;
  file::HeapCoverage Covers;

  static uint32_t generationOf(Amounts Whole) {
    return Whole.Words[0] >> Amounts::AmountBits;
  }
  /// Within a set, each peak is higher than the last.
  static uint64_t markOf(Amounts Whole) {
    constexpr uint64_t Odd = 0x9e3779b97f;
    return (Whole.atPeak() + Whole.tags() * Odd) &
           ((uint64_t{1} << 2 * Amounts::TagBits) - 1);
  }
};

/// The live blocks that one Measure node has allocated between two clears.
struct Holding {
  /// Its tags are the peak's mark at its last change.
  Amounts Bytes;
  uint64_t NumBlocks;
  /// The node.
  Ref Site;
  Ref Next;
  /// In a ring of the node's holdings, from the oldest to the newest.
  Ref Newer;
  uint32_t Generation;

  static uint64_t atPeak(Amounts Bytes, uint64_t Mark) {
    return Bytes.tags() == Mark ? Bytes.atPeak() : Bytes.live();
  }
};

/// The live heap over the set. Only the keeper writes it.
struct HeapHistory {
  static constexpr uint32_t MostMoments = 64, MostHolders = 24;
  /// Since the Unix epoch. The other times count from it.
  uint64_t StartNs;
  uint64_t PeakAtNs;
  uint64_t NumMoments;
  struct Moment {
    uint64_t AtNs, Bytes;
    /// The largest, as Measure nodes. Unused ones are zero.
    Ref Sites[MostHolders];
    uint64_t BytesOf[MostHolders];
  } Moments[MostMoments];
};

} // namespace footfall::image

#endif
