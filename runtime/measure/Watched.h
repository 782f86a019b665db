// What the keeper knows of each thread, and how it looks at one.

#ifndef FOOTFALL_RUNTIME_MEASURE_WATCHED_H
#define FOOTFALL_RUNTIME_MEASURE_WATCHED_H

#include "arena/Mirror.h"
#include "measure/Ledger.h"
#include "waits/Causes.h"

#include "footfall/format/Waits.h"

namespace footfall::rt {

struct LockNotes {
  /// What it is waiting for, if anything, and since when in this one call.
  Want Wants;
  uint64_t Since = 0, CallNumber = 0;
  /// The last lock that it waited for, and the Sample at which it did.
  uint64_t Address = 0;
  Ref Place = 0;
  /// A bit for each entry of its HeldLocks that was in use. They are read again
  /// only after it has run.
  uint32_t InUse = 0;
  bool IsInUseKnown = false;
};

/// Where stacks are sampled.
struct StackNotes {
  /// Where it last slept, and its LastCall then.
  Ref SleptAt = 0;
  const Slot *SleptIn = nullptr;
  /// Its LastLocking, that slot's count, and since when both are unchanged.
  const Slot *Locking = nullptr;
  uint64_t NumLockings = 0, LockedSince = 0;
};

enum class Doing : uint8_t {
  Sleep,
  /// It is ready to run, where it slept.
  Woken,
  /// Another thread than the keeper has taken its core.
  Preempted,
  Work,
};

/// About the thread that is using a record.
struct ThreadNotes {
  /// The record's Thread::State, which no later thread will have.
  uint32_t Tenure = 0;
  ThreadFiles Files;
  uint64_t CursorAddress = 0;
  /// At the last tick. Zero before the first.
  char State = '\0';
  Schedule Seen;
  Look Last;
  /// Its last new path.
  Ref StandIn = 0;
  Doing Is = Doing::Sleep;
  /// It has run while recording was off.
  bool IsResumed = false;
  Ledger Time;
  /// Its Thread::OverheadNs, as far as that has been taken off its time.
  uint64_t OverheadNs = 0;
  /// Of ticks that found it on the profiler's business.
  uint64_t CarriedNs = 0;
  /// For how long it has been stopped, and how much of that is not charged.
  uint64_t StoppedNs = 0, UnchargedNs = 0;
  /// Where the kernel has no figure for it: its time as ready, less what it
  /// has run and what has been charged.
  int64_t UnrunNs = 0;
  LockNotes Locks;
  StackNotes Stacks;

  bool isAtWork() const { return Is == Doing::Work || Is == Doing::Preempted; }
};
/// About the record itself.
struct Visits : ThreadNotes {
  /// The time of the last one, and the sampler's FrozenNs then.
  uint64_t VisitedAt = 0, FrozenNs = 0;
  /// Its Thread::EndedRanNs, as far as that has been charged.
  uint64_t EndedNs = 0;
  /// When it was found, until its first visit, and zero from then on.
  uint64_t UnmetSince = 0;
  /// Among the busy, or the unmet.
  Visits *NextBusy = nullptr;
  /// Null until one of its threads has been in a deadlock.
  image::Deadlock *Stuck = nullptr;
};
using Watched = Mirror<Thread, Visits>::Entry;

/// With \p MaySkip, an earlier path may stand in for a new one.
Look look(Watched &W, StackReader &Stack, bool MaySkip);

} // namespace footfall::rt

#endif
