// The records that say why threads waited, and for whom, in an image. Only the
// keeper writes them.

#ifndef FOOTFALL_FORMAT_WAITS_H
#define FOOTFALL_FORMAT_WAITS_H

#include "footfall/format/Image.h"

namespace footfall::image {

/// Some of the time at one Sample's place.
struct Part {
  Ref Links[2];
  Ref Sample, Lock;
  file::PartKind Is;
  /// For blame: the holder is not known, and the sample is the waiter's.
  uint8_t IsOfWaiter;
  uint64_t Ns;
};

/// One that a thread has been seen to wait for.
struct Lock {
  Ref Links[2];
  /// Zero if that is not known, or if it stands for many.
  uint64_t Address;
  /// A Text: the symbol of the variable that it is in, or a task's name.
  Ref Name;
  /// In that variable.
  uint32_t Offset;
  /// The call that initialised it, if that is known.
  Ref Node, Slot;
  file::LockKind Kind;
};

/// One thread's share in a cycle of waits.
struct Deadlock {
  /// Zero once the thread has moved on. It is set last.
  Ref Lock;
  Ref Thread, Sample;
  /// A Thread.
  Ref Holder;
};

/// What all of a process's threads did over the set.
struct Activity {
  static constexpr uint32_t NumPeriods = 128, MostThreads = 256;
  /// The first is since the Unix epoch.
  uint64_t StartNs, PeriodNs;
  /// Those that it was allowed when it started.
  uint64_t NumProcessors;
  struct Period {
    uint64_t RunningNs, RunnableNs, LockWaitNs;
  } Periods[NumPeriods];
  /// For how long so many threads were running or ready to. The last is for any
  /// more too.
  uint64_t WithThreadsNs[MostThreads + 1];
};

} // namespace footfall::image

#endif
