// The records that say why threads waited, and for whom.

#ifndef FOOTFALL_TRACE_WAITS_H
#define FOOTFALL_TRACE_WAITS_H

#include "trace/Addresses.h"

#include "footfall/format/File.h"

#include <optional>
#include <string>
#include <vector>

namespace footfall::trace {

struct Part {
  Id Self, Sample;
  file::PartKind Is;
  uint64_t Ns;
  Id Lock;
  /// For blame: the holder is not known, and the sample is the waiter's.
  bool IsOfWaiter;
};

struct Lock {
  Id Self;
  file::LockKind Kind;
  uint64_t Address;
  std::string Name;
  uint32_t Offset;
  /// The call that initialised it.
  Id Node;
  uint32_t Slot;
};

struct Deadlock {
  Id Thread, Sample, Lock, Holder;
};

struct Activity {
  struct Period {
    uint64_t RunningNs = 0, RunnableNs = 0, LockWaitNs = 0;
  };
  uint64_t StartNs, PeriodNs;
  uint32_t NumProcessors;
  std::vector<Period> Periods;
  /// For how long so many threads were running or ready to.
  std::vector<uint64_t> WithThreadsNs;
};

struct Waits {
  std::vector<Part> Parts;
  std::vector<Lock> Locks;
  std::vector<Deadlock> Deadlocks;
  /// A set without one does not know why its threads waited.
  std::optional<Activity> Threads;
};

} // namespace footfall::trace

#endif
