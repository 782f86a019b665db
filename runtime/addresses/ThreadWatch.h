// Turns one thread's perf samples into hits, and keeps their rates in bounds.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_THREADWATCH_H
#define FOOTFALL_RUNTIME_ADDRESSES_THREADWATCH_H

#include "addresses/Hits.h"
#include "addresses/PerfRing.h"
#include "system/ProcFs.h"
#include "tree/Threads.h"

namespace footfall::rt {

class ThreadWatch {
public:
  /// What all of a process's watches share.
  struct Setting {
    bool SeesKernel = true;
    /// The Event records, by number. Zero for time, and for one that is
    /// missing.
    Ref Events[PerfRing::MostEvents] = {};
    /// For time, in a thread that seldom sleeps.
    uint64_t PeriodNs = 0;
    /// All that the watches have seen, whoever's they were.
    uint64_t NumPageFaults = 0;
    /// The keeper may have taken a thread's processor for each of these.
    uint64_t NumDrains = 0;
    void (*CatchUp)() = nullptr;
  };

  bool isOpen() const { return Ring.isOpen(); }
  bool isOf(const Thread &T) const { return Of == &T && !hasEnded(); }
  bool hasEnded() const { return Of->tenure() != Tenure; }
  bool has(uint32_t Event) const { return Ring.has(Event); }
  /// When it last had a sample, or began.
  uint64_t activeAt() const { return ActiveAt; }

  /// As PerfRing::open.
  long open(Thread &T, Setting &Shared, uint64_t RingSize);
  void close() { Ring.close(); }

  /// As PerfRing::lookAhead. Returns whether records may be missing.
  bool lookAhead();
  void drain(uint64_t Now);
  /// Adds what has been counted since each event's last sample.
  void settle();

  /// Those that NumPageFaults is yet to have.
  uint64_t unsampledFaults() const;

  void noteSchedule(const Schedule &Seen, uint64_t Now);

private:
  struct Series {
    uint64_t Period = 0, Counted = 0, SampledAt = 0;
    /// How many more samples it may have before its period grows.
    uint64_t Allowance = 0;
    /// Null for the profiler's own.
    image::Hit *Last = nullptr;
    /// The next sample may be further from the last than a period.
    bool MayHaveGap = false;
  };

  void look();
  void add(uint32_t Event, const PerfSample &Sample);
  image::Hit *findHit(uint32_t Event, const PerfSample &Sample);
  void addPlaceless(uint32_t Event, uint64_t Amount, bool IsInKernel);
  uint64_t advance(uint32_t Event, uint64_t Count);
  void settle(uint32_t Event);
  void setPeriod(uint32_t Event, uint64_t Period);

  PerfRing Ring;
  Setting *Common = nullptr;
  Thread *Of = nullptr;
  uint32_t Tenure = 0;
  Series Events[PerfRing::MostEvents];
  uint64_t ActiveAt = 0;
  /// The call that the thread was last seen in, its number among its slot's
  /// calls, and since when it has been there.
  const Slot *Call = nullptr;
  uint64_t CallNumber = 0, InCallSince = 0;
  uint64_t NumTurns = 0, NumDrains = 0, TurnsSeenAt = 0;
};

} // namespace footfall::rt

#endif
