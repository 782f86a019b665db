// Each tick charges the real time since the last one to wherever each thread is
// now. Ticks are frequent at first, so that a short run gets some, and slow
// down as the run grows, or at once when they would take a core from the
// program.
//
// While there is a core to spare, a tick looks at a running thread several
// times. A microsecond is hundreds of calls, so each look tells something new,
// and it costs far less than a tick does.
//
// A thread that could run may have no core. So it is charged as running for no
// longer than the kernel says that it ran.
//
// A tick visits each thread that has run lately, begun or ended, and a few of
// the others in turn. So thousands that sleep take no samples from one that
// works. A brief job can then fall between two of its thread's turns. The turn
// that does find one running stands for those, as far as the kernel says that
// there were any.

#include "measure/Sampler.h"
#include "addresses/AddressSampler.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "measure/Recording.h"
#include "process/Options.h"

namespace footfall::rt {
namespace {

constexpr uint64_t ShortestInterval = 100 * Microsecond;
constexpr uint64_t LongestInterval = Millisecond;
/// When other programs leave no core free, each tick holds this one up.
constexpr uint64_t CrowdedInterval = 500 * Microsecond;
/// The interval is the age of the run over this.
constexpr uint64_t AgeOverInterval = 2000;
/// While every thread sleeps, it is the length of that sleep over this.
constexpr uint64_t SleepOverInterval = 256,
                   LongestIdleInterval = 64 * Millisecond;
/// A brief run, as for a timer, takes this many times its length off that
/// sleep.
constexpr uint64_t SleepOverRun = 1024;
/// Keeps the keeper to a few percent of a core when there are many threads.
constexpr uint64_t IntervalPerThread = 25 * Microsecond;
/// While jobs are being missed and there is a core to spare.
constexpr uint64_t HurriedIntervalPerThread = 5 * Microsecond;
/// Missed jobs fade over this long, since later ones may be of another kind.
constexpr uint64_t MemoryOfUnseen = 4 * Second;
/// Up to this many are all visited in each tick.
constexpr uint64_t FewThreads = LongestInterval / IntervalPerThread;
/// Passing over the record of an ended thread is this much quicker than a
/// visit.
constexpr uint64_t EndedInVisit = 16;
/// A thread that runs for less of its time than one part in this is at rest.
constexpr uint64_t TimeOverWork = 64;
/// For all threads together.
constexpr uint64_t LooksInTick = 8;
/// Reading this many leases holds the thread up as much as another look.
constexpr uint64_t LeasesInLook = 6;
/// A look takes the cursor's cache line away. The thread has to get over that.
constexpr uint64_t BetweenLooks = Microsecond;
/// A limit on a group's processor time holds it up for less than this. Job
/// control or a debugger does for longer, and that time is not the program's.
constexpr uint64_t ShortestStop = 500 * Millisecond;
constexpr int NamesAtATime = 16;

/// The kernel tells which call a thread is blocked in. Of a running thread it
/// tells nothing, so that takes the name of the function that it called.
bool isExcluded(uint64_t Tid, const Sample &S, bool Running) {
  const Options &Opts = options();
  if (S.LoadsLibraries && !Opts.RecordLibraryLoading)
    return true;
  bool All = !Opts.RecordSystemCalls;
  if (!All && Opts.AvoidedSystemCalls.empty())
    return false;
  auto IsAvoided = [&](uint64_t Number) {
    return All || Opts.AvoidedSystemCalls.contains(Number);
  };
  if (S.SystemCall != SystemCallSet::NoCall &&
      !childIn(*arena::at<Slot>(S.Slot)) && IsAvoided(S.SystemCall))
    return true;
  uint64_t Number = 0;
  return !Running && readSystemCall(Tid, Number) && IsAvoided(Number);
}

void exclude(Ref Record, uint64_t Weight) {
  if (auto *S = Weight ? arena::at<Sample>(Record) : nullptr) {
    keepPathTo(*S);
    S->ExcludedNs += Weight;
  }
}

bool isStopped(char State) { return State == 'T' || State == 't'; }

uint64_t kernelLag() {
  // A core that has no ticks is still looked at once a second.
  char Cores[8];
  readSmallFile("/sys/devices/system/cpu/nohz_full", Cores, sizeof(Cores));
  timespec Tick{};
  systemCall(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &Tick);
  return Cores[0] >= '0' && Cores[0] <= '9' ? Second : Tick.tv_nsec;
}

} // namespace

Sampler::Sampler()
    : CanSee(subject::isVisible() && subject::status().State),
      LagNs(static_cast<int64_t>(kernelLag())), Started(readClock()),
      LastTick(Started), Random(Started) {
  uint64_t Mask[16] = {};
  systemCall(SYS_sched_getaffinity, 0, sizeof(Mask), Mask);
  for (uint64_t Word : Mask)
    NumCpus += __builtin_popcountll(Word);
  schedule({});
}

void Sampler::tick(uint64_t Now) {
  // A frozen group or a paused machine holds the keeper up too.
  uint64_t Late = Now - smaller(Now, NextTick);
  FrozenNs += Late < ShortestStop ? 0 : Late;
  uint64_t ForEach = HurryNs && NumCpus > 1 && Looks > 1
                         ? HurriedIntervalPerThread
                         : IntervalPerThread;
  HurryNs -= smaller(HurryNs, Now - LastTick);
  UnseenNs -=
      UnseenNs / larger<uint64_t>(MemoryOfUnseen / (Now - LastTick + 1), 1);
  Census Threads =
      sampleSome(Now, larger((Now - LastTick) / ForEach, FewThreads), 0);
  IdleNs =
      smaller(IdleNs + Now - LastTick, SleepOverInterval * LongestIdleInterval);
  IdleNs -=
      Threads.Running ? IdleNs : smaller(IdleNs, Threads.RanNs * SleepOverRun);
  LastTick = Now;
  recording::updateElapsed(Now);
  schedule(Threads);
}

void Sampler::beginJob(Ref Caller) {
  uint64_t Now = readClock();
  if (Now - LastTick < 2 * LongestInterval && HasVisitedAll)
    return;
  // A long interval must not end up in the next set, or in none. The caller has
  // moved on, so its share goes to where it was last seen asleep.
  Ref Charged = 0;
  for (Watched *W = recording::isOn() && !IsPaused ? first() : nullptr; W;
       W = W->Next)
    if (arena::refOf(W->Of) == Caller && W->State && W->State != 'R') {
      Charged = Caller;
      uint64_t Weight = Now - W->VisitedAt;
      W->VisitedAt = Now;
      uint64_t Ran = W->Files.schedule().RanNs - W->Seen.RanNs;
      isStopped(W->State)
          ? chargeStop(*W, Weight)
          : charge(*W, Weight - smaller(Weight, Ran), false, true);
    }
  Census Threads = sampleSome(Now, UINT64_MAX, Charged);
  LastTick = Now;
  schedule(Threads);
}

void Sampler::endJob() {
  // Recording may have begun, or the process may be about to go.
  IdleNs = 0;
  uint64_t Now = readClock();
  NextTick = smaller(larger(NextTick, Now), Now + 2 * LongestInterval);
}

void Sampler::schedule(Census Threads) {
  uint64_t Interval =
      !recording::isOn() || (NumCpus && Threads.Running >= NumCpus)
          ? LongestInterval
          : smaller(larger((LastTick - Started) / AgeOverInterval,
                           ShortestInterval),
                    LongestInterval);
  Interval =
      larger(Interval, larger(smaller(Threads.Live, FewThreads), Threads.Busy) *
                           IntervalPerThread);
  Interval = larger(Interval,
                    smaller(IdleNs / SleepOverInterval, LongestIdleInterval));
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

Sampler::Watched *Sampler::first() {
  Watched *Front = All.refresh(arena::roots().Threads);
  for (Watched *W = Front; W != Newest; W = W->Next) {
    W->VisitedAt = LastTick;
    W->FrozenNs = FrozenNs;
    noteBusy(*W);
  }
  return Newest = Front;
}

void Sampler::noteBusy(Watched &W) {
  W.NextBusy = FirstBusy;
  FirstBusy = &W;
}

/// Visits the busy threads, and at most \p Others more.
Sampler::Census Sampler::sampleSome(uint64_t Now, uint64_t Others,
                                    Ref Skipped) {
  Census Threads;
  if (!CanSee)
    arena::noteLoss(file::NoSampler);
  Watched *Front = first();
  if (!CanSee || !recording::isOn()) {
    IsPaused = HasVisitedAll = true;
    return Threads;
  }
  for (Watched *W = IsPaused ? Front : nullptr; W; W = W->Next) {
    W->State = '\0';
    W->OverheadNs = W->Of->OverheadNs;
    W->CarriedNs = 0;
    W->VisitedAt = LastTick;
    W->FrozenNs = FrozenNs;
  }
  UnseenNs = IsPaused ? 0 : UnseenNs;
  IsPaused = false;

  Watched *WereBusy = FirstBusy;
  FirstBusy = nullptr;
  while (Watched *W = WereBusy) {
    WereBusy = static_cast<Watched *>(W->NextBusy);
    if (arena::refOf(W->Of) == Skipped)
      noteBusy(*W);
    else
      visit(*W, Now, Threads);
  }
  visitChanged(Now, Threads);
  Watched *Start = NextAtRest ? NextAtRest : Front;
  HasVisitedAll = !Start;
  for (uint64_t Work = 0; !HasVisitedAll && Work / EndedInVisit < Others;) {
    Watched &W = *(NextAtRest ? NextAtRest : Front);
    if (W.VisitedAt != Now)
      Work += visit(W, Now, Threads) ? EndedInVisit : 1;
    NextAtRest = W.Next ? W.Next : Front;
    HasVisitedAll = NextAtRest == Start;
  }
  return Threads;
}

/// A thread can begin and end between two of its record's turns.
void Sampler::visitChanged(uint64_t Now, Census &Threads) {
  uint64_t Before = NumThreadChanges;
  NumThreadChanges =
      __atomic_load_n(&arena::roots().NumThreadChanges, __ATOMIC_ACQUIRE);
  for (Watched *W = NumThreadChanges != Before ? Newest : nullptr; W;
       W = W->Next)
    if (W->VisitedAt != Now && W->Of->tenure() != W->Tenure)
      visit(*W, Now, Threads);
}

/// False if no thread is using the record.
bool Sampler::visit(Watched &W, uint64_t Now, Census &Threads) {
  uint64_t Weight = Now - W.VisitedAt, Frozen = FrozenNs - W.FrozenNs;
  W.VisitedAt = Now;
  W.FrozenNs = FrozenNs;
  if (W.Of->tenure() != W.Tenure && W.State && W.State != 'R' &&
      !isStopped(W.State))
    chargeLastSleep(W, Weight - smaller(Weight, Now - LastTick + Frozen));
  if (!follow(W, Weight))
    return false;
  uint64_t RanBefore = Threads.RanNs;
  if (leaveOutOverhead(W, Weight)) {
    sample(W, Weight, smaller(Frozen, Weight), Threads);
    if (W.State != 'R' && (Threads.RanNs - RanBefore) * TimeOverWork < Weight)
      return true;
  }
  ++Threads.Busy;
  noteBusy(W);
  return true;
}

/// False if no thread is using the record.
bool Sampler::follow(Watched &W, uint64_t &Weight) {
  uint32_t Tenure = W.Of->tenure();
  if (Tenure == W.Tenure)
    return Thread::isLive(Tenure);
  W.Files.close();
  static_cast<Notes &>(W) = {.Tenure = Tenure};
  if (!Thread::isLive(Tenure))
    return false;
  W.Files.open(subject::findThread(W.Of->Tid));
  W.CursorAddress = W.Of->CursorAddress;
  W.OverheadNs = W.Of->NumThreads > 1 ? W.Of->OverheadNs : 0;
  // It was not there at the last tick, however long ago that was.
  Weight =
      smaller(Weight, larger(2 * LongestInterval, W.Files.schedule().RanNs));
  return true;
}

/// False if the thread is on the profiler's business, or has done nothing else.
bool Sampler::leaveOutOverhead(Watched &W, uint64_t &Weight) {
  W.CarriedNs += Weight;
  if (__atomic_load_n(&W.Of->IsInOverhead, __ATOMIC_ACQUIRE))
    return false;
  uint64_t Overhead = smaller(W.CarriedNs, W.Of->OverheadNs - W.OverheadNs);
  W.OverheadNs += Overhead;
  Weight = W.CarriedNs - Overhead;
  W.CarriedNs = 0;
  return Weight;
}

void Sampler::look(Watched &W, bool MaySkip) {
  // A stack is lost if the keeper is held up while it reads that.
  constexpr int MostTries = 3;
  Ref Place = 0;
  bool HasStack = false;
  for (int Left = MostTries; Left && !HasStack; --Left) {
    auto Seen = subject::read<Glimpse>(W.CursorAddress);
    W.IsAtTreeWork = Seen.isBusy();
    if (Seen.Cursor == addressOf(&Nowhere))
      Seen.Cursor = addressOf(W.Of->Root);
    // Or the words may have been another thread's, or nobody's.
    if (W.Of->tenure() != W.Tenure || !arena::contains(Seen.Cursor) ||
        Seen.Cursor % sizeof(Slot)) {
      W.LastSample = 0;
      return;
    }
    Place = arena::refOf(pointerTo<Slot>(Seen.Cursor));
    HasStack = Stack.read(*W.Of, Place, Seen.NumLeases);
  }
  W.IsStandIn = MaySkip && HasStack && W.StandIn && skipsPath(Place, Stack);
  Sample *Found = W.IsStandIn ? arena::at<Sample>(W.StandIn)
                              : findSample(Place, HasStack ? &Stack : nullptr);
  W.LastSample = arena::refOf(Found);
  if (Found && Found->Above && !Found->Count && MaySkip && !W.IsAtTreeWork)
    W.StandIn = W.LastSample;
}

/// Only a look that \p IsNew counts as a sample: the count stands for
/// precision.
void Sampler::charge(const Watched &W, uint64_t Weight, bool Running,
                     bool IsNew) {
  auto *S = arena::at<Sample>(W.LastSample);
  if (!S || !Weight || (Running && W.IsAtTreeWork))
    return;
  keepPathTo(*S);
  bool Excluded = isExcluded(W.Files.tid(), *S, Running);
  (Excluded ? S->ExcludedNs : Running ? S->RunningNs : S->WaitingNs) += Weight;
  S->Count += IsNew && !Excluded && !(Running && W.IsStandIn);
}

/// One that has ended is charged as asleep for the ticks that passed it over.
/// What it ran in them is left for the jobs that are found.
void Sampler::chargeLastSleep(Watched &W, uint64_t Weight) {
  uint64_t AtEnd = W.Of->RanNsAtEnd;
  noteUnseen(smaller(AtEnd - smaller(AtEnd, W.Seen.RanNs), Weight));
  charge(W, Weight, /*Running=*/false, /*IsNew=*/true);
}

void Sampler::noteUnseen(uint64_t RanNs) {
  UnseenNs += RanNs;
  HurryNs = smaller(HurryNs + 2 * RanNs, Second);
}

uint64_t Sampler::runningPartOf(Watched &W, uint64_t Weight, uint64_t Ran,
                                bool WasPassedOver) {
  if (W.State != 'R') {
    if (WasPassedOver && W.CreditNs > 0) {
      noteUnseen(W.CreditNs);
      W.CreditNs = 0;
    }
    return 0;
  }
  // Among thousands of threads, an allowance for each would add up.
  int64_t Allowed = W.CreditNs + (WasPassedOver ? 0 : LagNs);
  uint64_t Own = W.Seen.NumTurns
                     ? smaller<uint64_t>(Weight, larger<int64_t>(Allowed, 0))
                     : Weight;
  W.CreditNs -= static_cast<int64_t>(Own);
  // The rest of this job will be followed. That favours a job's later parts,
  // and taking off its age here makes up for it.
  uint64_t Others = WasPassedOver
                        ? smaller(UnseenNs, Weight - smaller(Weight, Ran + Own))
                        : 0;
  UnseenNs -= Others;
  return Own + Others;
}

/// Whether it is a wait or a stop shows only later.
void Sampler::chargeStop(Watched &W, uint64_t Weight) {
  W.StoppedNs += Weight;
  W.UnchargedNs += Weight;
  if (W.StoppedNs < ShortestStop)
    return;
  exclude(W.LastSample, W.UnchargedNs);
  W.UnchargedNs = 0;
}

void Sampler::chargeRunning(Watched &W, uint64_t Weight, uint64_t NumLooks) {
  for (Ref Seen = 0;; look(W, /*MaySkip=*/true)) {
    uint64_t Share = Weight / NumLooks;
    charge(W, Share, /*Running=*/true, /*IsNew=*/W.LastSample != Seen);
    Weight -= Share;
    Seen = W.LastSample;
    if (--NumLooks == 0)
      return;
    for (uint64_t Next = readClock() + BetweenLooks; readClock() < Next;)
      continue;
  }
}

/// As it is now, which is when its cursor is read. Sharing out an interval in
/// which it both ran and waited would put waits in the wrong place.
void Sampler::sample(Watched &W, uint64_t Weight, uint64_t Frozen,
                     Census &Threads) {
  const Notes Before = W;
  bool WasPassedOver =
      Before.State && Before.State != 'R' && Weight > W.VisitedAt - LastTick;
  W.Seen = W.Files.schedule();
  uint64_t Ran = W.Seen.RanNs -
                 (Before.State ? Before.Seen.RanNs
                               : W.Seen.RanNs - smaller(W.Seen.RanNs, Weight));
  bool HasNewTurn = W.Seen.NumTurns != Before.Seen.NumTurns;
  if (!Before.State || Before.State == 'R' || Ran || HasNewTurn ||
      !W.Seen.NumTurns) {
    look(W, /*MaySkip=*/true);
    W.State = W.Files.state();
    // One look can stand for all of a long wait.
    if (W.IsStandIn && W.State != 'R')
      look(W, /*MaySkip=*/false);
  }
  if (!W.State || W.State == 'Z' || W.State == 'X')
    return markEnded(*W.Of, W.Tenure);
  ++Threads.Live;
  Threads.RanNs += Ran;
  if (Ran || W.State == 'R')
    addresses::noteRunning(*W.Of, W.Seen, W.VisitedAt);
  Frozen -= smaller(Frozen, Ran);
  exclude(Before.LastSample, Frozen);
  Weight -= Frozen;
  W.CreditNs = smaller<int64_t>(W.CreditNs + static_cast<int64_t>(Ran),
                                larger(LongestIdleInterval, Weight) + LagNs);
  if (isStopped(W.State))
    return chargeStop(W, Weight);
  const Ref Here = W.LastSample;
  W.LastSample = Before.LastSample;
  charge(W, W.UnchargedNs, /*Running=*/false, /*IsNew=*/true);
  W.StoppedNs = W.UnchargedNs = 0;

  bool IsOnlyWoken = Before.State && Before.State != 'R' && W.Seen.NumTurns &&
                     !HasNewTurn && !Ran;
  uint64_t Running =
      IsOnlyWoken ? 0 : runningPartOf(W, Weight, Ran, WasPassedOver);
  // One that has just woken did its waiting where it slept.
  if (W.State != 'R' || !Before.State || Before.State == 'R')
    W.LastSample = Here;
  // It may wait for a core or a page there. Only a signal handler sleeps.
  if (!W.IsAtTreeWork || Before.State != 'R' || W.State == 'S')
    charge(W, Weight - Running, /*Running=*/false, /*IsNew=*/!Running);
  W.LastSample = Here;
  if (W.State != 'R')
    return;
  ++Threads.Running;
  Threads.IsCrowded |=
      Before.State && W.Seen.ReadyNs - Before.Seen.ReadyNs > Weight / 16;
  // Only one that has kept its core is worth more looks.
  bool IsSteady = Before.State == 'R' && !HasNewTurn && Running == Weight;
  if (Running)
    chargeRunning(
        W, Running,
        IsSteady ? larger<uint64_t>(
                       Looks * LeasesInLook / (LeasesInLook + Stack.depth()), 1)
                 : 1);
}

void Sampler::refreshSomeNames() {
  NextToName = NextToName ? NextToName : first();
  for (int Done = 0; NextToName && Done != NamesAtATime;
       NextToName = NextToName->Next)
    if (Thread::isLive(NextToName->Tenure) &&
        NextToName->Tenure == NextToName->Of->tenure()) {
      refreshName(*NextToName->Of, NextToName->Files.tid());
      ++Done;
    }
}

} // namespace footfall::rt
