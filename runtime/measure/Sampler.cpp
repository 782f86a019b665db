// Each tick charges the real time since the last one to wherever each thread is
// now. Ticks are frequent at first, so that a short run gets some, and slow
// down as the run grows, or at once when they would take a core from the
// program.
//
// While there is a core to spare, a tick looks at a running thread several
// times. A microsecond is hundreds of calls, so each look tells something new,
// and it costs far less than a tick does.
//
// A thread that could run may have no core. So each has a Ledger, which keeps
// its time in step with what the kernel says.
//
// A tick visits each thread that has run lately, begun or ended, and a few of
// the others in turn. So thousands that sleep take no samples from one that
// works. Among hundreds, a thread's brief jobs can all fall between its turns.
// A turn that does find one running then stands for those of other threads, as
// far as the kernel says that there were any.

#include "measure/Sampler.h"
#include "addresses/AddressSampler.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "light/Mode.h"
#include "light/StackLooks.h"
#include "measure/Recording.h"
#include "waits/Activity.h"
#include "waits/Parts.h"

namespace footfall::rt {
namespace {

constexpr uint64_t ShortestInterval = 100 * Microsecond;
constexpr uint64_t LongestInterval = Millisecond;
/// When other programs leave no core free, each tick holds this one up. It is
/// also enough where ticks place only the waits, and stacks the rest.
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
/// Missed jobs wait for about this long for one to be found, and then go to the
/// last that was, since later ones may be of another kind.
constexpr uint64_t MemoryOfUnseen = 4 * Second;
/// Up to this many are all visited in each tick.
constexpr uint64_t FewThreads = LongestInterval / IntervalPerThread;
/// Up to this many each keep all of their own running time.
constexpr uint64_t ManyThreads = 256;
/// Passing over the record of an ended thread is this much quicker than a
/// visit.
constexpr uint64_t EndedInVisit = 16;
/// A thread that runs for less of its time than one part in this is at rest.
constexpr uint64_t TimeOverWork = 64;
/// For all threads together.
constexpr uint64_t LooksInTick = 8;
/// Reading this many leases holds the thread up as much as another look.
constexpr uint64_t LeasesInLook = 6;
/// Each that is read has to come back to the thread's cache. So the interval is
/// at least this for each lease of a usual stack, up to the crowded one.
constexpr uint64_t IntervalPerLease = 40 * Microsecond;
/// A usual stack is of this many ticks, so that no interval depends on the
/// place.
constexpr uint64_t TicksForDepth = 64;
/// A look takes the cursor's cache line away. The thread has to get over that.
constexpr uint64_t BetweenLooks = Microsecond;
/// A limit on a group's processor time holds it up for less than this. Job
/// control or a debugger does for longer, and that time is not the program's.
constexpr uint64_t ShortestStop = 500 * Millisecond;
constexpr int NamesAtATime = 16;

void exclude(Ref Record, uint64_t Weight) {
  if (auto *S = Weight ? arena::at<Sample>(Record) : nullptr) {
    keepPathTo(*S);
    S->ExcludedNs += Weight;
  }
}

/// What is yet to be taken off its time, with any spell that it is in.
uint64_t overheadOf(const Watched &W, uint64_t Now) {
  uint64_t Since = __atomic_load_n(&W.Of->OverheadSince, __ATOMIC_ACQUIRE);
  return W.Of->OverheadNs - W.OverheadNs +
         (Since ? Now - smaller(Now, Since) : 0);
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
      LagNs(kernelLag()), Started(readClock()), LastTick(Started),
      Random(Started) {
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
  placeUnseen(UnseenNs /
              larger<uint64_t>(MemoryOfUnseen / (Now - LastTick + 1), 1));
  Census Threads =
      sampleSome(Now, larger((Now - LastTick) / ForEach, FewThreads), 0);
  IdleNs =
      smaller(IdleNs + Now - LastTick, SleepOverInterval * LongestIdleInterval);
  IdleNs -=
      Threads.Running ? IdleNs : smaller(IdleNs, Threads.RanNs * SleepOverRun);
  recording::updateElapsed(Now);
  endTick(Now, Threads);
}

void Sampler::endTick(uint64_t Now, Census Threads) {
  NumRunning = Threads.Running;
  if (!IsPaused)
    parts::endTick(LastTick, Now, NumRunning);
  LastTick = Now;
  schedule(Threads);
}

void Sampler::beginJob(Ref Caller) {
  uint64_t Now = readClock();
  if (Now - LastTick >= 2 * LongestInterval || !HasVisitedAll)
    catchUp(Now, Caller);
  settle();
}

void Sampler::settle() {
  if (!recording::isOn() || IsPaused)
    return;
  for (Watched *W = first(); W; W = W->Next)
    if (W->Of->tenure() != W->Tenure)
      follow(*W, 0);
  placeUnseen(UnseenNs);
  for (Watched *W = Newest; W; W = W->Next)
    W->Time.settle();
  parts::endTick(LastTick, LastTick, NumRunning);
}

void Sampler::placeUnseen(uint64_t Ns) {
  if (!Ns)
    return;
  // The one that found a job may have ended.
  for (Watched *W = Newest; W && !LastFinder; W = W->Next)
    LastFinder = Thread::isLive(W->Tenure) && W->State ? W : nullptr;
  if (!LastFinder)
    return;
  UnseenNs -= Ns;
  LastFinder->Time.takeRunning(Ns);
}

/// A long interval must not end up in the next set, or in none.
void Sampler::catchUp(uint64_t Now, Ref Caller) {
  // The caller has moved on, so its share goes to where it was last seen
  // asleep.
  Ref Charged = 0;
  for (Watched *W = recording::isOn() && !IsPaused ? first() : nullptr; W;
       W = W->Next)
    if (arena::refOf(W->Of) == Caller && W->State && W->State != 'R') {
      Charged = Caller;
      uint64_t Weight = Now - W->VisitedAt;
      W->VisitedAt = Now;
      isStopped(W->State)
          ? chargeStop(*W, Weight)
          : W->Time.noteAsleep(readInterval(*W, Weight), W->Last);
    }
  endTick(Now, sampleSome(Now, UINT64_MAX, Charged));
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
  if (Threads.IsCrowded || samplesStacks())
    Interval = larger(Interval, CrowdedInterval);
  SumOfDepths += Stack.depth() - SumOfDepths / TicksForDepth;
  Interval =
      larger(Interval, smaller(SumOfDepths / TicksForDepth * IntervalPerLease,
                               CrowdedInterval));
  Looks = Threads.Running >= NumCpus
              ? 1
              : larger<uint64_t>(
                    LooksInTick / larger<uint64_t>(Threads.Running, 1), 1);
  // A steady beat could fall in step with the program's own.
  Random = mixHash(Random, LastTick);
  NextTick = LastTick + Interval / 2 + (Random >> 32) % Interval;
}

Watched *Sampler::first() {
  Watched *Front = All.refresh(arena::roots().Threads);
  for (Watched *W = Front; W != Newest; W = W->Next) {
    W->VisitedAt = LastTick;
    W->FrozenNs = FrozenNs;
    W->UnmetSince = readClock();
    W->NextBusy = FirstUnmet;
    FirstUnmet = W;
    ++NumUnmet;
    ++NumRecords;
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
    W->Time = {*W->Of, W->Files.tid(), LagNs};
    W->EndedNs = W->Of->EndedRanNs;
    W->IsResumed = true;
    W->OverheadNs = W->Of->OverheadNs;
    W->CarriedNs = 0;
    W->VisitedAt = LastTick;
    W->FrozenNs = FrozenNs;
  }
  UnseenNs = IsPaused ? 0 : UnseenNs;
  IsPaused = false;
  Turns.beginTick();
  Locks.beginTick(Now, Front);

  Watched *WereBusy = FirstBusy;
  FirstBusy = nullptr;
  while (Watched *W = WereBusy) {
    WereBusy = static_cast<Watched *>(W->NextBusy);
    if (arena::refOf(W->Of) == Skipped)
      noteBusy(*W);
    else
      visit(*W, Now, Threads);
  }
  meetSome(Now, /*Every=*/Others == UINT64_MAX, Threads);
  visitChanged(Now, Threads);
  Watched *Start = NextAtRest ? NextAtRest : Front;
  HasVisitedAll = !Start;
  for (uint64_t Work = 0; !HasVisitedAll && Work / EndedInVisit < Others;) {
    Watched &W = *(NextAtRest ? NextAtRest : Front);
    if (W.UnmetSince)
      ++Work;
    else if (W.VisitedAt != Now)
      Work += visit(W, Now, Threads) ? EndedInVisit : 1;
    NextAtRest = W.Next ? W.Next : Front;
    HasVisitedAll = NextAtRest == Start;
  }
  HasVisitedAll &= !NumUnmet;
  return Threads;
}

/// A first visit opens files. Thousands at once would hold up the ticks for a
/// second.
void Sampler::meetSome(uint64_t Now, bool Every, Census &Threads) {
  for (uint64_t Left = Every || NumUnmet <= ManyThreads ? NumUnmet : FewThreads;
       Left; --Left, --NumUnmet) {
    Watched &W = *FirstUnmet;
    FirstUnmet = static_cast<Watched *>(W.NextBusy);
    visit(W, Now, Threads);
    W.UnmetSince = 0;
  }
}

/// A thread can begin and end between two of its record's turns.
void Sampler::visitChanged(uint64_t Now, Census &Threads) {
  uint64_t Before = NumThreadChanges;
  NumThreadChanges =
      __atomic_load_n(&arena::roots().NumThreadChanges, __ATOMIC_ACQUIRE);
  for (Watched *W = NumThreadChanges != Before ? Newest : nullptr; W;
       W = W->Next)
    if (!W->UnmetSince && W->VisitedAt != Now && W->Of->tenure() != W->Tenure)
      visit(*W, Now, Threads);
}

/// False if no thread is using the record.
bool Sampler::visit(Watched &W, uint64_t Now, Census &Threads) {
  uint64_t Weight = Now - W.VisitedAt, Frozen = FrozenNs - W.FrozenNs;
  W.VisitedAt = Now;
  W.FrozenNs = FrozenNs;
  if (W.Of->tenure() != W.Tenure) {
    follow(W, Weight - smaller(Weight, Now - LastTick + Frozen));
    // It was not there at the last tick, however long ago that was, unless it
    // has been waiting for its first visit.
    uint64_t Deferred = W.UnmetSince && W.Of->NumThreads == 1
                            ? Now - smaller(Now, W.UnmetSince)
                            : 0;
    if (Thread::isLive(W.Tenure))
      Weight = smaller(Weight, larger(2 * LongestInterval + Deferred,
                                      W.Files.schedule().RanNs) +
                                   overheadOf(W, Now));
  }
  if (!Thread::isLive(W.Tenure))
    return false;
  uint64_t RanBefore = Threads.RanNs;
  if (leaveOutOverhead(W, Weight)) {
    uint64_t Advance = W.Time.advanceNs();
    sample(W, Weight, smaller(Frozen, Weight), Threads);
    activity::addRunning(static_cast<int64_t>(Threads.RanNs - RanBefore +
                                              W.Time.advanceNs() - Advance));
    if (W.State != 'R' && (Threads.RanNs - RanBefore) * TimeOverWork < Weight)
      return true;
  }
  ++Threads.Busy;
  noteBusy(W);
  return true;
}

/// The record has changed hands. Ticks have passed it over for \p PassedNs.
void Sampler::follow(Watched &W, uint64_t PassedNs) {
  uint32_t Tenure = W.Of->tenure();
  uint64_t Ended = W.Of->EndedRanNs - W.EndedNs;
  uint64_t Unseen = W.IsResumed || !recording::isOn()
                        ? 0
                        : Ended - smaller(Ended, W.State ? W.Seen.RanNs : 0);
  W.EndedNs += Ended;
  activity::addRunning(static_cast<int64_t>(Unseen - W.Time.advanceNs()));
  if (PassedNs && W.State && W.State != 'R' && !isStopped(W.State)) {
    // What it ran is left for the jobs that are found.
    W.Time.noteAsleep({PassedNs}, W.Last);
    if (NumRecords > ManyThreads)
      Unseen -= noteUnseen(W, smaller(Unseen, PassedNs));
  }
  if (LastFinder == &W)
    LastFinder = nullptr;
  W.Time.close(Unseen);
  const Ledger Earlier = W.Time;
  W.Files.close();
  if (Ended)
    Holders::noteMoved(W);
  static_cast<ThreadNotes &>(W) = {.Tenure = Tenure};
  if (Thread::isLive(Tenure)) {
    W.Files.open(subject::findThread(W.Of->Tid));
    W.CursorAddress = W.Of->CursorAddress;
    W.OverheadNs = W.Of->NumThreads > 1 ? W.Of->OverheadNs : 0;
  }
  W.Time = {*W.Of, W.Files.tid(), LagNs};
  W.Time.inheritFrom(Earlier);
}

/// False if the thread is on the profiler's business, or has done nothing else.
bool Sampler::leaveOutOverhead(Watched &W, uint64_t &Weight) {
  W.CarriedNs += Weight;
  if (__atomic_load_n(&W.Of->OverheadSince, __ATOMIC_ACQUIRE))
    return false;
  uint64_t All = W.Of->OverheadNs - W.OverheadNs,
           Overhead = smaller(W.CarriedNs, All);
  // Only what came after this visit's time is left for the next one.
  W.OverheadNs +=
      All -
      (All > Overhead ? smaller(All - Overhead, readClock() - W.VisitedAt) : 0);
  Weight = W.CarriedNs - Overhead;
  W.CarriedNs = 0;
  return Weight;
}

uint64_t Sampler::noteUnseen(Watched &W, uint64_t RanNs) {
  UnseenNs += RanNs;
  LastFinder = LastFinder ? LastFinder : &W;
  return RanNs;
}

/// Whether it is a wait or a stop shows only later.
void Sampler::chargeStop(Watched &W, uint64_t Weight) {
  W.StoppedNs += Weight;
  W.UnchargedNs += Weight;
  if (W.StoppedNs < ShortestStop)
    return;
  exclude(W.Last.Place, W.UnchargedNs);
  W.UnchargedNs = 0;
}

Ledger::Interval Sampler::readInterval(Watched &W, uint64_t Weight) {
  const Schedule Before = W.Seen;
  // It reads as zeroes once the thread has gone.
  if (Schedule Now = W.Files.schedule(); Now.RanNs >= Before.RanNs)
    W.Seen = Now;
  if (W.State)
    return {Weight, W.Seen.RanNs - smaller(W.Seen.RanNs, Before.RanNs),
            W.Seen.ReadyNs - smaller(W.Seen.ReadyNs, Before.ReadyNs),
            W.Seen.NumTurns != Before.NumTurns};
  // A new thread has all of its time, but a first one was there before its
  // probes.
  uint64_t Ran = W.IsResumed || W.Of->IsInitial ? smaller(W.Seen.RanNs, Weight)
                                                : W.Seen.RanNs;
  return {larger(Weight, Ran), Ran, 0, true};
}

/// For a kernel that counts only ticks of running time. Nothing is then charged
/// in advance, and a thread that could run and did not was on the run queue.
void Sampler::supplyReadiness(Watched &W, Ledger::Interval &Since) {
  constexpr auto Tick = static_cast<int64_t>(ClockTickNs);
  W.UnrunNs +=
      static_cast<int64_t>((W.State == 'R' ? Since.WallNs : 0) - Since.RanNs);
  W.UnrunNs = larger(W.UnrunNs, -Tick);
  Since.ReadyNs = larger<int64_t>(W.UnrunNs - Tick, 0);
  W.UnrunNs -= static_cast<int64_t>(Since.ReadyNs);
  Since.HasNewTurn = true;
}

void Sampler::noteWorking(Watched &W, const Ledger::Interval &Since,
                          bool HasKeptCore) {
  // Only one that has kept its core is worth more looks.
  Look Found[LooksInTick] = {W.Last};
  uint32_t NumLooks =
      HasKeptCore && !samplesStacks()
          ? larger<uint64_t>(
                Looks * LeasesInLook / (LeasesInLook + Stack.depth()), 1)
          : 1;
  for (uint32_t I = 1; I != NumLooks; ++I) {
    for (uint64_t Next = readClock() + BetweenLooks; readClock() < Next;)
      continue;
    W.Last = look(W, Stack, /*MaySkip=*/true);
    Locks.explain(W, /*HasRun=*/true);
    Found[I] = W.Last;
  }
  W.Time.noteWorking(Since, Found, NumLooks);
}

void Sampler::sample(Watched &W, uint64_t Weight, uint64_t Frozen,
                     Census &Threads) {
  const char StateBefore = W.State;
  const Look Before = W.Last;
  const Schedule SeenBefore = W.Seen;
  bool WasPassedOver =
      StateBefore && StateBefore != 'R' && Weight > W.VisitedAt - LastTick;
  Ledger::Interval Since = readInterval(W, Weight);
  bool MayHaveMoved = !StateBefore || StateBefore == 'R' || Since.RanNs ||
                      Since.HasNewTurn || !W.Seen.NumTurns;
  const Cores::Tenancy Core = Turns.find(W, Since);
  if (MayHaveMoved) {
    W.Last = look(W, Stack, /*MaySkip=*/true);
    W.State = W.Files.state();
    // One look can stand for all of a long wait.
    if (W.Last.IsStandIn && W.State != 'R')
      W.Last = look(W, Stack, /*MaySkip=*/false);
  }
  if (!W.State || W.State == 'Z' || W.State == 'X') {
    // What it has run since is settled when its record is next visited.
    W.Seen = SeenBefore;
    W.State = StateBefore;
    return markEnded(*W.Of, W.Tenure);
  }
  W.IsResumed = false;
  ++Threads.Live;
  Threads.RanNs += Since.RanNs;
  if (Since.RanNs || W.State == 'R')
    addresses::noteRunning(*W.Of, W.Seen, W.VisitedAt);
  Frozen -= smaller(Frozen, Since.RanNs);
  exclude(Before.Place, Frozen);
  Since.WallNs -= Frozen;
  if (isStopped(W.State))
    return chargeStop(W, Since.WallNs);
  W.Time.addWaiting(Before, W.UnchargedNs);
  W.StoppedNs = W.UnchargedNs = 0;

  if (!W.Seen.NumTurns)
    supplyReadiness(W, Since);
  Cores::judge(W, Since, Core);
  Locks.explain(W, MayHaveMoved);
  if (samplesStacks())
    stacks::noteSpin(W);
  if (WasPassedOver)
    shareUnseen(W, Since);
  if (W.Is == Doing::Work)
    noteWorking(W, Since, StateBefore == 'R' && !Since.HasNewTurn);
  else if (W.Is == Doing::Preempted)
    W.Time.notePreempted(Since, W.Last);
  else if (W.Is == Doing::Woken)
    W.Time.noteWoken(Since, W.Last);
  else
    W.Time.noteAsleep(Since, W.Last);
  if (W.State != 'R')
    return;
  ++Threads.Running;
  Threads.IsCrowded |= Since.ReadyNs > Since.WallNs / 16;
}

/// Ticks have passed the thread over.
void Sampler::shareUnseen(Watched &W, Ledger::Interval &Since) {
  HurryNs = smaller(HurryNs + (W.isAtWork() ? 0 : 2 * Since.RanNs), Second);
  if (NumRecords <= ManyThreads)
    return;
  if (!W.isAtWork()) {
    noteUnseen(W, Since.RanNs + W.Time.giveUpRunning());
    Since.HasNewTurn |= Since.RanNs != 0;
    Since.RanNs = 0;
    return;
  }
  LastFinder = &W;
  // The rest of this job will be followed. That favours a job's later parts,
  // and taking off its age here makes up for it.
  uint64_t Others =
      smaller(UnseenNs, Since.WallNs - smaller(Since.WallNs, 2 * Since.RanNs));
  UnseenNs -= Others;
  W.Time.takeRunning(Others);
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
