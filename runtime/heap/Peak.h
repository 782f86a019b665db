// Tells when the live heap is at a new peak, without a word that all threads
// change.
//
// The room below the peak is shared out among the threads' credits. A free adds
// to its thread's, and an allocation takes from it. Only a thread that
// overdraws takes the lock, and only when no room is left does it call in the
// others' credits. If that is still not enough, this is a peak.

#ifndef FOOTFALL_RUNTIME_HEAP_PEAK_H
#define FOOTFALL_RUNTIME_HEAP_PEAK_H

#include "heap/Lock.h"
#include "tree/Threads.h"

#include "footfall/format/Heap.h"

namespace footfall::rt::heap {

struct Ledger {
  /// Each set looks for a peak of its own.
  uint64_t NumSets;
  /// What no thread has as credit.
  alignas(arena::CacheLine) int64_t Room;
  uint32_t IsLocked;
  /// A list of the threads whose credits are open.
  Ref Creditors;
};
[[gnu::visibility("hidden")]] extern Ledger TheLedger;

/// A credit is twice its bytes, and one more while it is open.
constexpr int64_t IsOpen = 1;

/// Moves \p Bytes, and what \p T has, to the ledger. \p T may be null.
void settle(image::Heap &All, Thread *T, int64_t Bytes);

/// \p Bytes is positive for a free, and negative for an allocation.
inline void addRoom(image::Heap &All, Thread *T, int64_t Bytes) {
  if (!T || All.numSets() != __atomic_load_n(&TheLedger.NumSets,
                                             __ATOMIC_RELAXED)) [[unlikely]]
    return settle(All, T, Bytes);
  if (hasThreads()) {
    // Relaxed: only the order of changes to this word matters.
    int64_t Left = __atomic_add_fetch(&T->Credit, 2 * Bytes, __ATOMIC_RELAXED);
    if (Left < 0 || !(Left & IsOpen))
      settle(All, T, 0);
    return;
  }
  int64_t Left = TheLedger.Room + Bytes;
  All.NumPeaks += Left < 0;
  TheLedger.Room = Left < 0 ? 0 : Left;
}

} // namespace footfall::rt::heap

#endif
