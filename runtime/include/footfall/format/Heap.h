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

/// Relaxed throughout: a change that is under way at a peak, a clear or a save
/// may fall on either side of it.
struct Heap {
  /// The program counts peaks. Jobs count clears and saves together, and clears
  /// alone as the generation.
  uint64_t NumPeaks, NumSets;
  uint32_t Generation;
  /// A list.
  Ref Holdings;
  file::HeapCoverage Covers;

  uint64_t numSets() const {
    return __atomic_load_n(&NumSets, __ATOMIC_RELAXED);
  }
  uint32_t generation() const {
    return __atomic_load_n(&Generation, __ATOMIC_RELAXED);
  }
  /// It only rises. A set starts at a peak.
  uint64_t mark() const {
    return __atomic_load_n(&NumPeaks, __ATOMIC_RELAXED) + numSets();
  }
};

/// A sum in two parts, so that the node's own thread needs no atomic change.
struct SplitSum {
  uint64_t Own, Others;

  /// Others only subtract, and this way round the sum is never below zero.
  uint64_t read() const {
    uint64_t Taken = __atomic_load_n(&Others, __ATOMIC_ACQUIRE);
    return Taken + __atomic_load_n(&Own, __ATOMIC_ACQUIRE);
  }
};

/// The live blocks that one Measure node has allocated between two clears.
struct alignas(16) Holding {
  enum { Mark, BytesThen };
  /// The peak's mark at its last change, and its bytes at that peak.
  uint64_t Kept[2];
  SplitSum Bytes, NumBlocks;
  /// The node, and its thread.
  Ref Site, Owner;
  Ref Next;
  /// In a ring of the node's holdings, from the oldest to the newest.
  Ref Newer;
  uint32_t Generation;

  uint64_t atPeak(uint64_t PeakMark) const {
    uint64_t Now = Bytes.read();
    return __atomic_load_n(&Kept[Mark], __ATOMIC_ACQUIRE) < PeakMark
               ? Now
               : __atomic_load_n(&Kept[BytesThen], __ATOMIC_RELAXED);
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
