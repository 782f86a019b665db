// Measures time by reading every thread's cursor from outside. Only the keeper
// uses it.

#ifndef FOOTFALL_RUNTIME_MEASURE_SAMPLER_H
#define FOOTFALL_RUNTIME_MEASURE_SAMPLER_H

#include "arena/Mirror.h"
#include "system/ProcFs.h"
#include "tree/Threads.h"

namespace footfall::rt {

class Sampler {
public:
  Sampler();

  uint64_t nextTick() const { return NextTick; }
  void tick(uint64_t Now);

  /// Around a job for the thread with the record \p Caller.
  void beginJob(Ref Caller);
  void endJob();

  /// A few at a time, in turn, since there may be thousands.
  void refreshSomeNames();

private:
  /// About the thread that is using a record.
  struct Notes {
    /// The record's Thread::State, which no later thread will have.
    uint32_t Tenure = 0;
    ThreadFiles Files;
    uint64_t CursorAddress = 0;
    /// At the last tick. Zero before the first.
    char State = '\0';
    Schedule Seen;
    Ref LastSample = 0;
    /// How much longer the kernel says it has run than it has been charged.
    int64_t CreditNs = 0;
    /// Its Thread::OverheadNs, as far as that has been taken off its time.
    uint64_t OverheadNs = 0;
    /// Of ticks that found it on the profiler's business.
    uint64_t CarriedNs = 0;
    /// For how long it has been stopped, and how much of that is not charged.
    uint64_t StoppedNs = 0, UnchargedNs = 0;
  };
  using Watched = Mirror<Thread, Notes>::Entry;

  struct Census {
    uint64_t Live = 0, Running = 0;
    /// What they have run since the last tick.
    uint64_t RanNs = 0;
    bool IsCrowded = false;
  };

  Watched *first();
  bool follow(Watched &W, uint64_t &Weight);
  void look(Watched &W);
  void charge(const Watched &W, uint64_t Weight, bool Running, bool IsNew);
  void chargeStop(Watched &W, uint64_t Weight);
  void chargeRunning(Watched &W, uint64_t Weight, uint64_t NumLooks);
  void sample(Watched &W, uint64_t Weight, uint64_t Frozen, Census &Threads);
  Census sampleAll(uint64_t Weight, uint64_t Frozen, Ref Skipped);
  static bool leaveOutOverhead(Watched &W, uint64_t &Weight);
  void schedule(Census Threads);

  Mirror<Thread, Notes> All;
  bool CanSee;
  uint64_t NumCpus = 0;
  /// How far the kernel's figure for a running thread can lag.
  int64_t LagNs = 0;
  uint64_t Started, LastTick, NextTick = 0;
  /// For how long the process has done next to nothing.
  uint64_t IdleNs = 0;
  uint64_t Random;
  /// At each running thread, in the next tick.
  uint64_t Looks = 1;
  Watched *NextToName = nullptr;
};

void clearSamples();

/// In a new keeper.
void resetSamples();

} // namespace footfall::rt

#endif
