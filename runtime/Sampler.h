// Measures time by reading every thread's cursor from outside. Only the keeper
// uses it.

#ifndef FOOTFALL_RUNTIME_SAMPLER_H
#define FOOTFALL_RUNTIME_SAMPLER_H

#include "Threads.h"

namespace footfall::rt {

class Sampler {
public:
  Sampler();

  uint64_t nextTick() const { return NextTick; }
  void tick(uint64_t Now);

  /// The keeper has been busy since \p Start with a job for thread \p Tid. That
  /// time is the profiler's, so it is not charged to that thread.
  void skipJob(uint64_t Start, int Tid);

  /// Returns the time. If the keeper is very late and no other thread ran
  /// either, the process was held up. That is charged here, and left out of the
  /// next tick.
  uint64_t catchUp();

  bool sawFirstThreadEnd() const { return FirstThreadEnded; }

  /// A few at a time, in turn, since there may be thousands.
  void refreshSomeNames();

private:
  struct Census {
    uint64_t Live = 0, Running = 0;
    bool IsCrowded = false;
  };

  /// A busy thread has been on a core since the last tick, and one that is
  /// awake for less. A displaced one could run, but has no core.
  enum class Activity : uint8_t { Waiting, Displaced, Awake, Busy };

  Census sampleAll(uint64_t Weight, int SkippedTid);
  Activity activityOf(const Thread &T, uint64_t CpuNs, uint64_t Weight);
  void look(Thread &T);
  Activity sample(Thread &T, uint64_t Weight);
  void chargeHoldUp(uint64_t Duration);
  void schedule(Census Threads);

  SafeReader Memory;
  uint64_t NumCpus = 0;
  uint64_t Started, LastTick, NextTick = 0;
  uint64_t Random;
  /// At each running thread, in the next tick.
  uint64_t Looks = 1;
  Thread *NextToName = nullptr;
  bool FirstThreadEnded = false;
};

/// Needs the keeper's exclusion.
void clearSamples();

void resetSamplesInChild();

} // namespace footfall::rt

#endif
