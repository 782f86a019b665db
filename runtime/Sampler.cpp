// Each tick charges the real time since the last one to wherever each thread is
// now. Ticks are frequent at first, so that a short run gets some, and slow
// down as the run grows, or at once when they would take a core from the
// program.
//
// While there is a core to spare, a tick looks at a running thread several
// times. A microsecond is hundreds of calls, so each look tells something new,
// and it costs far less than a tick does.
//
// The times go into records of their own, off the cache lines that probes use.

#include "Sampler.h"
#include "Options.h"
#include "ProcFs.h"
#include "Recording.h"
#include "SearchTree.h"

namespace footfall::rt {
namespace {

constexpr uint64_t ShortestInterval = 100 * Microsecond;
constexpr uint64_t LongestInterval = Millisecond;
/// When other programs leave no core free, each tick holds this one up.
constexpr uint64_t CrowdedInterval = 500 * Microsecond;
/// The interval is the age of the run over this.
constexpr uint64_t AgeOverInterval = 2000;
/// Keeps the keeper to a few percent of a core when there are many threads.
constexpr uint64_t IntervalPerThread = 25 * Microsecond;
/// For all threads together.
constexpr uint64_t LooksInTick = 8;
/// A look takes the cursor's cache line away. The thread has to get over that.
constexpr uint64_t BetweenLooks = Microsecond;
/// A wait for a core can make a tick this late.
constexpr uint64_t ShortestHoldUp = 20 * Millisecond;
/// A limit on a group's processor time holds it up for less than this. Job
/// control or a debugger does for longer, and that time is not the program's.
constexpr uint64_t ShortestStop = 500 * Millisecond;
constexpr int NamesAtATime = 16;

/// A Sample record, and what its call site calls.
struct Sample : image::Sample {
  uint32_t SystemCall;
  bool LoadsLibraries;
};

Ref Samples;

constexpr uint32_t hashOf(Slice Name) {
  return abi::hashName(Name.begin(), Name.size());
}

/// The kernel's encoding of a thread's CPU-time clock.
clockid_t cpuClockOf(const Thread &T) {
  constexpr uint32_t PerThreadScheduler = 6;
  return static_cast<clockid_t>(~T.Tid << 3 | PerThreadScheduler);
}

Sample *makeSample(const Slot &Place) {
  const Node *Owner = ownerOf(&Place);
  auto *S = Owner ? arena::allocateShared<Sample>() : nullptr;
  if (!S)
    return nullptr;
  S->Node = arena::refOf(Owner);
  S->Slot = arena::refOf(&Place);
  uint32_t Word = siteWord(*Owner, Place);
  uint32_t Callee = (Word & abi::SiteIsInUnit) ? 0 : Word & abi::SiteHashMask;
  S->SystemCall = SystemCallSet::numberOfWrapper(Callee);
  S->LoadsLibraries = Callee == hashOf("dlopen") ||
                      Callee == hashOf("dlmopen") ||
                      Callee == hashOf("dlclose");
  arena::publish(S, image::Kind::Sample);
  return S;
}

Sample *sampleFor(const Thread &T, uint64_t Address) {
  if (Address == addressOf(&Nowhere))
    Address = addressOf(T.Root);
  if (!arena::contains(Address) || Address % sizeof(Slot))
    return nullptr;
  const Slot &Place = *pointerTo<Slot>(Address);
  return findOrAdd<Sample>(
      Samples, mixHash(Address),
      [&](const Sample &S) { return S.Slot == arena::refOf(&Place); },
      [&] { return makeSample(Place); });
}

/// The kernel tells which call a thread is blocked in. Of a running thread it
/// tells nothing, so that takes the name of the function that it called.
bool isExcluded(const Thread &T, const Sample &S, bool Running) {
  const Options &Opts = options();
  if (S.LoadsLibraries &&
      !__atomic_load_n(&Opts.RecordLibraryLoading, __ATOMIC_RELAXED))
    return true;
  bool All = !__atomic_load_n(&Opts.RecordSystemCalls, __ATOMIC_RELAXED);
  if (!All && Opts.AvoidedSystemCalls.empty())
    return false;
  auto IsAvoided = [&](uint64_t Number) {
    return All || Opts.AvoidedSystemCalls.contains(Number);
  };
  if (S.SystemCall != SystemCallSet::NoCall &&
      !childIn(*arena::at<Slot>(S.Slot)) && IsAvoided(S.SystemCall))
    return true;
  uint64_t Number = 0;
  return !Running && readSystemCall(T.Tid, Number) && IsAvoided(Number);
}

/// Only a look that \p IsNew counts as a sample: the count stands for
/// precision.
void charge(const Thread &T, uint64_t Weight, bool Running, bool IsNew) {
  auto *S = arena::at<Sample>(T.LastSample);
  if (!S)
    return;
  bool Excluded = isExcluded(T, *S, Running);
  (Excluded ? S->ExcludedNs : Running ? S->RunningNs : S->WaitingNs) += Weight;
  S->Count += IsNew && !Excluded;
}

bool isLive(const Thread &T) {
  return __atomic_load_n(&T.State, __ATOMIC_ACQUIRE) == Thread::Live;
}

} // namespace

Sampler::Sampler() : Started(readClock()), LastTick(Started), Random(Started) {
  uint64_t Mask[16] = {};
  systemCall(SYS_sched_getaffinity, 0, sizeof(Mask), Mask);
  for (uint64_t Word : Mask)
    NumCpus += __builtin_popcountll(Word);
  schedule({});
}

void Sampler::tick(uint64_t Now) {
  Census Threads = sampleAll(Now - LastTick, 0);
  LastTick = Now;
  recording::updateElapsed(Now);
  schedule(Threads);
}

void Sampler::skipJob(uint64_t Start, int Tid) {
  uint64_t Duration = readClock() - Start;
  if (Duration < ShortestInterval)
    return;
  sampleAll(Duration, Tid);
  LastTick += Duration;
  NextTick += Duration;
}

uint64_t Sampler::catchUp() {
  uint64_t Now = readClock();
  if (Now < NextTick + ShortestHoldUp)
    return Now;
  // Only the keeper was held up for as long as any other thread ran.
  uint64_t MostRun = 0;
  for (Thread *T = firstThread(); T; T = nextOf(T))
    if (isLive(*T) && T->LastCpuNs)
      MostRun =
          larger(MostRun, larger(readClock(cpuClockOf(*T)), T->LastCpuNs) -
                              T->LastCpuNs);
  if (Now - NextTick >= MostRun + ShortestHoldUp) {
    uint64_t Duration = Now - NextTick - MostRun;
    chargeHoldUp(Duration);
    LastTick += Duration;
  }
  NextTick = Now;
  return Now;
}

/// To where each thread was last seen, since it may have moved on by now.
void Sampler::chargeHoldUp(uint64_t Duration) {
  for (Thread *T = firstThread(); T; T = nextOf(T)) {
    if (!isLive(*T) || !recording::isOn())
      continue;
    if (!T->LastCpuNs)
      look(*T);
    if (Duration < ShortestStop)
      charge(*T, Duration, /*Running=*/false, /*IsNew=*/true);
    else if (auto *S = arena::at<Sample>(T->LastSample))
      S->ExcludedNs += Duration;
  }
}

void Sampler::schedule(Census Threads) {
  uint64_t Interval =
      NumCpus && Threads.Running >= NumCpus
          ? LongestInterval
          : smaller(larger((LastTick - Started) / AgeOverInterval,
                           ShortestInterval),
                    LongestInterval);
  Interval = larger(Interval, Threads.Live * IntervalPerThread);
  if (Threads.IsCrowded)
    Interval = larger(Interval, CrowdedInterval);
  Looks = Threads.Running >= NumCpus
              ? 1
              : larger<uint64_t>(
                    LooksInTick / larger<uint64_t>(Threads.Running, 1), 1);
  // A steady beat could fall in step with the program's own.
  Random = mixHash(Random, LastTick);
  NextTick = LastTick + Interval / 2 + (Random >> 32) % Interval;
}

Sampler::Census Sampler::sampleAll(uint64_t Weight, int SkippedTid) {
  Census Threads;
  for (Thread *T = firstThread(); T; T = nextOf(T)) {
    if (!isLive(*T))
      continue;
    ++Threads.Live;
    if (!recording::isOn() || T->Tid == static_cast<uint32_t>(SkippedTid)) {
      T->LastCpuNs = 0;
      continue;
    }
    Activity Now = sample(*T, Weight);
    Threads.Running += Now != Activity::Waiting;
    Threads.IsCrowded |= Now == Activity::Displaced;
  }
  // With nothing to sample there is no hurry.
  if (!recording::isOn())
    Threads.Running = NumCpus;
  return Threads;
}

/// As it is now, which is when its cursor is read. Sharing out an interval in
/// which it both ran and waited would put waits in the wrong place.
Sampler::Activity Sampler::activityOf(const Thread &T, uint64_t CpuNs,
                                      uint64_t Weight) {
  if (CpuNs == T.LastCpuNs)
    return Activity::Waiting;
  bool RanThroughout =
      T.LastCpuNs && CpuNs - T.LastCpuNs >= Weight - Weight / 8;
  if (readClock(cpuClockOf(T)) != CpuNs)
    return RanThroughout ? Activity::Busy : Activity::Awake;
  // It may be off its core only because the keeper is on it.
  if (RanThroughout)
    return Activity::Displaced;
  char State = threadStatus(T.Tid).State;
  FirstThreadEnded |= State == 'Z';
  return State == 'R' ? Activity::Displaced : Activity::Waiting;
}

void Sampler::look(Thread &T) {
  // Relaxed: any recent value will do. Another thread's storage can be unmapped
  // at any moment.
  T.LastSample = arena::refOf(sampleFor(
      T, T.IsInitial ? __atomic_load_n(pointerTo<uint64_t>(T.CursorAddress),
                                       __ATOMIC_RELAXED)
                     : Memory.read(T.CursorAddress)));
}

Sampler::Activity Sampler::sample(Thread &T, uint64_t Weight) {
  uint64_t CpuNs = readClock(cpuClockOf(T));
  if (!CpuNs) {
    if (!threadExists(static_cast<int>(T.Tid)))
      markEnded(T);
    return Activity::Waiting;
  }
  if (CpuNs != T.LastCpuNs)
    look(T);
  Activity Now = activityOf(T, CpuNs, Weight);
  T.LastCpuNs = CpuNs;
  if (T.IsInitial && FirstThreadEnded) {
    markEnded(T);
    return Activity::Waiting;
  }

  // A thread that has only just woken may go back to sleep at any moment.
  Ref Seen = 0;
  for (uint64_t Left = Now == Activity::Busy ? Looks : 1; Left; --Left) {
    uint64_t Share = Weight / Left;
    charge(T, Share, Now != Activity::Waiting, /*IsNew=*/T.LastSample != Seen);
    Weight -= Share;
    Seen = T.LastSample;
    if (Left == 1)
      break;
    for (uint64_t Next = readClock() + BetweenLooks; readClock() < Next;)
      continue;
    look(T);
  }
  return Now;
}

void Sampler::refreshSomeNames() {
  NextToName = NextToName ? NextToName : firstThread();
  for (int Done = 0; NextToName && Done != NamesAtATime;
       NextToName = nextOf(NextToName))
    if (isLive(*NextToName)) {
      refreshName(*NextToName);
      ++Done;
    }
}

void clearSamples() {
  arena::view().forEach<Sample>(image::Kind::Sample, [](Ref R, const Sample &) {
    Sample &S = *arena::at<Sample>(R);
    S.Count = S.RunningNs = S.WaitingNs = S.ExcludedNs = 0;
  });
}

void resetSamplesInChild() { Samples = 0; }

} // namespace footfall::rt
