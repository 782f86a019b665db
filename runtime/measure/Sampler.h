// Measures time by reading every thread's cursor from outside. Only the keeper
// uses it.

#ifndef FOOTFALL_RUNTIME_MEASURE_SAMPLER_H
#define FOOTFALL_RUNTIME_MEASURE_SAMPLER_H

#include "arena/Mirror.h"
#include "measure/Ledger.h"
#include "system/ProcFs.h"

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
    /// As they were last read.
    Switches Left;
    Look Last;
    /// Its last new path.
    Ref StandIn = 0;
    bool IsWorking = false;
    /// It has run while recording was off.
    bool IsResumed = false;
    Ledger Time;
    /// Its Thread::OverheadNs, as far as that has been taken off its time.
    uint64_t OverheadNs = 0;
    /// Of ticks that found it on the profiler's business.
    uint64_t CarriedNs = 0;
    /// For how long it has been stopped, and how much of that is not charged.
    uint64_t StoppedNs = 0, UnchargedNs = 0;
  };
  /// About the record itself.
  struct Visits : Notes {
    /// The time of the last one, and the sampler's FrozenNs then.
    uint64_t VisitedAt = 0, FrozenNs = 0;
    /// Its Thread::EndedRanNs, as far as that has been charged.
    uint64_t EndedNs = 0;
    Visits *NextBusy = nullptr;
  };
  using Watched = Mirror<Thread, Visits>::Entry;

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
  void visitChanged(uint64_t Now, Census &Threads);
  bool visit(Watched &W, uint64_t Now, Census &Threads);
  Look look(Watched &W, bool MaySkip);
  void noteUnseen(uint64_t RanNs);
  void shareUnseen(Watched &W, Ledger::Interval &Since);
  void chargeStop(Watched &W, uint64_t Weight);
  static Ledger::Interval readInterval(Watched &W, uint64_t Weight);
  static bool isWorking(Watched &W, char StateBefore,
                        const Ledger::Interval &Since);
  void noteWorking(Watched &W, const Ledger::Interval &Since, bool HasKeptCore);
  void sample(Watched &W, uint64_t Weight, uint64_t Frozen, Census &Threads);
  Census sampleSome(uint64_t Now, uint64_t Others, Ref Skipped);
  static bool leaveOutOverhead(Watched &W, uint64_t &Weight);
  void schedule(Census Threads);

  Mirror<Thread, Visits> All;
  Watched *Newest = nullptr, *FirstBusy = nullptr, *NextAtRest = nullptr;
  StackReader Stack;
  bool CanSee;
  /// In the last tick.
  bool HasVisitedAll = true, IsPaused = false;
  /// For how long the keeper has been held up, in all.
  uint64_t FrozenNs = 0;
  /// The roots' figure, as of the last visitChanged.
  uint64_t NumThreadChanges = 0;
  uint64_t NumCpus = 0;
  /// How far the kernel's figure for a running thread can lag.
  uint64_t LagNs = 0;
  uint64_t Started, LastTick, NextTick = 0;
  /// For how long the process has done next to nothing.
  uint64_t IdleNs = 0;
  /// What threads have run between their turns, and nobody has been charged.
  uint64_t UnseenNs = 0;
  /// For how much longer the turns are to come round faster.
  uint64_t HurryNs = 0;
  uint64_t Random;
  /// At each running thread, in the next tick.
  uint64_t Looks = 1;
  Watched *NextToName = nullptr;
};

} // namespace footfall::rt

#endif
