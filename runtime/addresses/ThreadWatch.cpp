// A sample of time stands for one period. One of any other event stands for all
// that were counted since the last, so that they add up to the kernel's count.
//
// The kernel sets a timer each time that a sampled thread gets a processor.
// That can cost as much as the switch itself, unless the timer is further off
// than the kernel's own tick. So a thread that often sleeps is sampled less
// often.

#include "addresses/ThreadWatch.h"
#include "keeper/Subject.h"
#include "light/Mode.h"
#include "light/StackTime.h"
#include "measure/Recording.h"
#include "process/Options.h"

#include "footfall/abi/LightABI.h"

using footfall::image::Hit;

namespace footfall::rt {
namespace {

constexpr uint32_t Time = PerfRing::Time;
constexpr uint64_t LongestPeriod = 20 * Millisecond;
/// More turns on a processor than one in this long, and the period grows.
constexpr uint64_t CheapTurn = 500 * Microsecond;
constexpr uint64_t TurnsWindow = 20 * Millisecond;
/// Other events may have this many samples at once, and then one in each
/// millisecond.
constexpr uint64_t Burst = 48;
/// With no sample for this long, an event's period shrinks again.
constexpr uint64_t QuietTime = 100 * Millisecond;
/// But not below this part of its count so far.
constexpr uint64_t FinestPart = 1024;
/// Nor does it grow past this part while the ring keeps up, since that much can
/// go to the wrong place.
constexpr uint64_t CoarsestPart = 128;
constexpr PerfEvent PageFault{
    {}, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS};

const PerfEvent &describe(uint32_t Event) {
  return Event == PerfRing::PageFaults
             ? PageFault
             : options().Events.List[Event - PerfRing::FirstOther];
}

/// Primes, which few loops keep step with.
uint64_t shortestPeriod(uint32_t Event) {
  const PerfEvent &What = describe(Event);
  return What.Type != PERF_TYPE_SOFTWARE ? 10007
         : What.Config == PERF_COUNT_SW_PAGE_FAULTS ||
                 What.Config == PERF_COUNT_SW_PAGE_FAULTS_MIN
             ? 17
             : 1;
}

bool isSamePlace(const Hit *A, const Hit *B) {
  return A && B ? A->Address == B->Address && A->Caller == B->Caller : A == B;
}

} // namespace

long ThreadWatch::open(Thread &T, Setting &Shared, uint64_t RingSize) {
  *this = {};
  Common = &Shared;
  Of = &T;
  Tenure = T.tenure();
  int Tid = Thread::isLive(Tenure) ? subject::threadForKeeper(T.Tid) : 0;
  if (long Result =
          Tid ? Ring.open(Tid, Shared.SeesKernel, Shared.PeriodNs, RingSize)
              : -ESRCH)
    return Result;
  ActiveAt = readClock();
  Events[Time].Period = Shared.PeriodNs;
  for (uint32_t Event = Time + 1; Event != PerfRing::MostEvents; ++Event)
    if (Shared.Events[Event] &&
        Ring.add(Event, describe(Event), shortestPeriod(Event)))
      Events[Event] = {shortestPeriod(Event), 0, ActiveAt, Burst};
  return 0;
}

bool ThreadWatch::lookAhead() {
  Ring.lookAhead(mappings::noteChange);
  return Ring.isFull();
}

uint64_t ThreadWatch::unsampledFaults() const {
  constexpr uint32_t Event = PerfRing::PageFaults;
  uint64_t Count = has(Event) ? Ring.count(Event) : 0;
  return Count - smaller(Count, Events[Event].Counted);
}

/// A call that is the same one at two looks held every sample between them.
void ThreadWatch::look() {
  auto Word = subject::read<uint64_t>(
      Of->CursorAddress + (samplesStacks() ? abi::LastCallOffset : 0));
  const Slot *S = hasEnded() ? nullptr : slotAt(Word);
  if (S && (startsNode(*S, arena::refOf(S)) || childIn(*S)))
    S = nullptr;
  // Relaxed: the thread may be counting.
  uint64_t Number = S ? __atomic_load_n(&S->Count, __ATOMIC_RELAXED) : 0;
  if (S != Call || Number != CallNumber)
    InCallSince = readClock();
  Call = S;
  CallNumber = Number;
}

Hit *ThreadWatch::findHit(uint32_t Event, const PerfSample &Sample) {
  if (Event != Time && arena::contains(Sample.Touched))
    return nullptr;
  Hit Like{.Thread = arena::refOf(Of),
           .Event = Common->Events[Event],
           .IsInKernel = Event == Time && Sample.IsInKernel};
  using Owner = hits::Stack::Owner;
  hits::Stack Frames;
  Owner Is = Frames.read(Sample.Thread, Sample.TimeNs, Common->CatchUp);
  const Slot *Inside = Sample.TimeNs >= InCallSince ? Call : nullptr;
  if (samplesStacks()) {
    Inside = stacks::confirm(Inside, Frames, /*IsAsleep=*/false);
    if (Event == Time)
      stacks::addSample(
          *Of, Is == Owner::Profiler ? 0 : stacks::placeOf(*Of, Frames, Inside),
          Events[Time].Period, Sample.TimeNs);
  }
  if (Is != Owner::Program)
    return Is == Owner::Unknown ? hits::findPlaceless(Like) : nullptr;
  if (const Node *Caller = Inside ? ownerOf(Inside) : nullptr) {
    Like.Node = arena::refOf(Caller);
    Like.Slot = arena::refOf(Inside);
  }
  return hits::find(Frames, Like);
}

void ThreadWatch::addPlaceless(uint32_t Event, uint64_t Amount,
                               bool IsInKernel) {
  if (Hit *H = Amount && recording::isOn()
                   ? hits::findPlaceless({.Thread = arena::refOf(Of),
                                          .Event = Common->Events[Event],
                                          .IsInKernel = IsInKernel})
                   : nullptr)
    H->Amount += Amount;
  if (Event == Time && Amount && recording::isOn() && samplesStacks())
    stacks::addWithheld(*Of, Amount);
}

/// Returns how many are new.
uint64_t ThreadWatch::advance(uint32_t Event, uint64_t Count) {
  uint64_t New = Count - smaller(Count, Events[Event].Counted);
  Events[Event].Counted += New;
  Common->NumPageFaults += Event == PerfRing::PageFaults ? New : 0;
  return New;
}

void ThreadWatch::add(uint32_t Event, const PerfSample &Sample) {
  Series &S = Events[Event];
  uint64_t New = advance(Event, Sample.Count), Amount = New;
  Hit *Found = recording::isOn() ? findHit(Event, Sample) : nullptr;
  if (Event == Time) {
    Amount = S.Period;
    // The periods that ended in the kernel have left no sample.
    if (!Common->SeesKernel && !S.MayHaveGap && New > S.Period)
      addPlaceless(Time, (New - S.Period / 2) / S.Period * S.Period, true);
  } else if (S.MayHaveGap && New > S.Period && !isSamePlace(Found, S.Last)) {
    Amount = S.Period;
    addPlaceless(Event, New - Amount, false);
  }
  if (Found) {
    ++Found->Count;
    Found->Amount += Amount;
  }
  S.Allowance = smaller(
      Burst, S.Allowance + (Sample.TimeNs / Millisecond -
                            smaller(Sample.TimeNs, S.SampledAt) / Millisecond));
  S.Allowance -= S.Allowance != 0;
  S.SampledAt = Sample.TimeNs;
  S.Last = Found;
  S.MayHaveGap = false;
}

void ThreadWatch::drain(uint64_t Now) {
  bool WasFull = Ring.isFull();
  uint64_t End = Ring.end();
  uint32_t Event = 0;
  PerfSample Sample{};
  for (bool IsFirst = true; Ring.read(End, Event, Sample); IsFirst = false) {
    if (IsFirst)
      look();
    for (Series &S : Events)
      S.MayHaveGap |= Sample.FollowsGap;
    add(Event, Sample);
    ActiveAt = Now;
  }
  for (Event = Time; Event != PerfRing::MostEvents; ++Event) {
    Series &S = Events[Event];
    S.MayHaveGap |= WasFull;
    if (Event == Time || !has(Event))
      continue;
    uint64_t Least = larger(shortestPeriod(Event), S.Counted / FinestPart);
    if (!S.Allowance) {
      uint64_t Most = larger(S.Period, S.Counted / CoarsestPart) | 1;
      setPeriod(Event,
                WasFull ? 8 * S.Period + 1 : smaller(4 * S.Period + 1, Most));
      S.Allowance = Burst;
    } else if (S.Period > (Least | 1) && Now > S.SampledAt + QuietTime) {
      settle(Event);
      setPeriod(Event, larger(S.Period / 4, Least) | 1);
      S.SampledAt = Now;
    }
  }
}

void ThreadWatch::setPeriod(uint32_t Event, uint64_t Period) {
  Ring.setPeriod(Event, Period);
  Events[Event].Period = Period;
  Events[Event].MayHaveGap |= Event == Time;
}

void ThreadWatch::settle(uint32_t Event) {
  Series &S = Events[Event];
  uint64_t Count = Ring.count(Event);
  if (Event == Time) {
    uint64_t Missed = (Count - smaller(Count, S.Counted)) / S.Period * S.Period;
    S.Counted += Missed;
    return addPlaceless(Time, S.MayHaveGap ? 0 : Missed, true);
  }
  uint64_t New = advance(Event, Count);
  if (!S.Last || !S.Last->Count || New > S.Period)
    addPlaceless(Event, New, false);
  else if (recording::isOn())
    S.Last->Amount += New;
}

void ThreadWatch::settle() {
  for (uint32_t Event = Time + Common->SeesKernel;
       Event != PerfRing::MostEvents; ++Event)
    if (has(Event))
      settle(Event);
}

void ThreadWatch::noteSchedule(const Schedule &Seen, uint64_t Now) {
  if (Now < TurnsSeenAt + TurnsWindow)
    return;
  uint64_t Turns = TurnsSeenAt ? Seen.NumTurns - NumTurns : 0;
  Turns -= smaller(Turns, Common->NumDrains - NumDrains);
  uint64_t Excess = Turns * CheapTurn / (Now - TurnsSeenAt);
  uint64_t Wanted =
      smaller(Common->PeriodNs * (1 + Excess * Excess), LongestPeriod);
  NumTurns = Seen.NumTurns;
  NumDrains = Common->NumDrains;
  TurnsSeenAt = Now;
  if (uint64_t Period = Events[Time].Period;
      2 * Wanted > 3 * Period || 2 * Period > 3 * Wanted) {
    if (!Common->SeesKernel)
      settle(Time);
    setPeriod(Time, Wanted);
  }
}

} // namespace footfall::rt
