// Measures time by reading every thread's cursor from outside. Only the keeper
// uses it.

#ifndef FOOTFALL_RUNTIME_MEASURE_SAMPLER_H
#define FOOTFALL_RUNTIME_MEASURE_SAMPLER_H

#include "measure/Cores.h"
#include "waits/Holders.h"

namespace footfall::rt {

class Sampler {
public:
  Sampler();

  uint64_t nextTick() const { return NextTick; }
  void tick(uint64_t Now);

  /// Around a job for the thread with the record \p Caller.
  void beginJob(Ref Caller);
  void endJob();
  /// Places all the time that is still open.
  void settle();

  /// A few at a time, in turn, since there may be thousands.
  void refreshSomeNames();

private:
  struct Census {
    uint64_t Live = 0, Busy = 0, Running = 0;
    /// What they have run since the last tick.
    uint64_t RanNs = 0;
    bool IsCrowded = false;
  };

  Watched *first();
  void catchUp(uint64_t Now, Ref Caller);
  void follow(Watched &W, uint64_t PassedNs);
  void noteBusy(Watched &W);
  void meetSome(uint64_t Now, bool Every, Census &Threads);
  void visitChanged(uint64_t Now, Census &Threads);
  bool visit(Watched &W, uint64_t Now, Census &Threads);
  uint64_t noteUnseen(Watched &W, uint64_t RanNs);
  void placeUnseen(uint64_t Ns);
  void shareUnseen(Watched &W, Ledger::Interval &Since);
  void chargeStop(Watched &W, uint64_t Weight);
  static Ledger::Interval readInterval(Watched &W, uint64_t Weight);
  static void supplyReadiness(Watched &W, Ledger::Interval &Since);
  void noteWorking(Watched &W, const Ledger::Interval &Since, bool HasKeptCore);
  void sample(Watched &W, uint64_t Weight, uint64_t Frozen, Census &Threads);
  Census sampleSome(uint64_t Now, uint64_t Others, Ref Skipped);
  static bool leaveOutOverhead(Watched &W, uint64_t &Weight);
  void endTick(uint64_t Now, Census Threads);
  void schedule(Census Threads);

  Mirror<Thread, Visits> All;
  Watched *Newest = nullptr, *FirstBusy = nullptr, *NextAtRest = nullptr;
  /// The records that have had no visit yet, newest first.
  Watched *FirstUnmet = nullptr;
  uint64_t NumUnmet = 0;
  StackReader Stack;
  Holders Locks{Stack};
  Cores Turns;
  bool CanSee;
  /// In the last tick.
  bool HasVisitedAll = true, IsPaused = false;
  /// For how long the keeper has been held up, in all.
  uint64_t FrozenNs = 0;
  /// The roots' figure, as of the last visitChanged.
  uint64_t NumThreadChanges = 0;
  uint64_t NumCpus = countProcessors();
  /// Threads that were running or ready to, at the last tick.
  uint64_t NumRunning = 0;
  /// How far the kernel's figure for a running thread can lag.
  uint64_t LagNs = 0;
  uint64_t Started, LastTick, NextTick = 0;
  /// For how long the process has done next to nothing.
  uint64_t IdleNs = 0;
  /// What threads have run between their turns, and nobody has been charged.
  uint64_t UnseenNs = 0;
  /// The last thread whose turn found a job, or else any.
  Watched *LastFinder = nullptr;
  uint64_t NumRecords = 0;
  /// For how much longer the turns are to come round faster.
  uint64_t HurryNs = 0;
  uint64_t Random;
  /// At each running thread, in the next tick.
  uint64_t Looks = 1;
  /// Of the stacks of leases that were read lately.
  uint64_t SumOfDepths = 0;
  Watched *NextToName = nullptr;
};

} // namespace footfall::rt

#endif
