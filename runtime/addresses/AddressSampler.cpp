// Each thread has events of its own. Events that threads inherit would need a
// ring for each processor, and would slow the making of every thread by as
// much. A ring is locked memory, so only some threads have one at a time: a
// thread that has been at rest gives its up to one that runs.

#include "addresses/AddressSampler.h"
#include "addresses/RoutineNames.h"
#include "addresses/ThreadWatch.h"
#include "keeper/Keeper.h"
#include "keeper/Subject.h"
#include "light/Mode.h"
#include "light/StackTime.h"
#include "measure/Recording.h"
#include "output/Warning.h"
#include "process/Options.h"
#include "system/LoadedModule.h"
#include "system/Seccomp.h"
#include "x86_64/Processor.h"

using footfall::file::Sampling;

namespace footfall::rt::addresses {
namespace {

constexpr uint32_t MostWatches = 64, MostThatWait = 32;
/// A sample costs the thread some microseconds. The first period is for runs
/// that would otherwise have too few.
constexpr uint64_t FirstPeriod = 251 * Microsecond,
                   UsualPeriod = 661 * Microsecond,
                   EarlyTime = 20 * Millisecond;
/// In a virtual machine, each interrupt goes through the host and costs some 20
/// microseconds. So a run that has had some hundreds goes on at this period.
constexpr uint64_t LongPeriod = 1327 * Microsecond,
                   LongTime = 500 * Millisecond;
constexpr uint64_t TimeAtRest = 50 * Millisecond;
/// The keeper spends at most one part in this on starting watches, and as much
/// on names.
constexpr uint64_t TimeOverWork = 32;
constexpr uint64_t OpeningAllowance = 10 * Millisecond;

ThreadWatch Watches[MostWatches];
/// None from here on is open.
uint32_t NumUsed;
ThreadWatch::Setting Common;
enum class Stage : uint8_t { Untried, Working, GivenUp } Progress;
uint64_t StartedAt, OpenedUntil, NextNaming, LatePeriod;
/// The process's own count, less what the watches had seen by then.
uint64_t NumUnseenFaults;
bool WasOnAtChores;
/// The process's own: the threads and children that it has made. Relaxed, since
/// it only steers a policy.
uint32_t NumMade;

Table<ThreadWatch> watches() { return {Watches, NumUsed}; }

/// Returns whether any ring may have left records out.
bool lookAhead() {
  bool MayBeBehind = false;
  for (ThreadWatch &W : watches())
    MayBeBehind |= W.isOpen() && W.lookAhead();
  return MayBeBehind;
}

/// Those of threads with no watch, and those that the kernel takes in advance.
void addUnseenFaults(bool Keep) {
  uint64_t All = subject::status().NumPageFaults, Seen = Common.NumPageFaults;
  for (const ThreadWatch &W : watches())
    Seen += W.isOpen() ? W.unsampledFaults() : 0;
  uint64_t Unseen = All - smaller(All, Seen);
  if (Keep && Unseen <= NumUnseenFaults)
    return;
  if (image::Hit *H = Keep ? hits::findPlaceless(
                                 {.Event = Common.Events[PerfRing::PageFaults]})
                           : nullptr)
    H->Amount += Unseen - NumUnseenFaults;
  NumUnseenFaults = Unseen;
}

file::AddressFacts explain(long Error) {
  char Text[16];
  uint64_t Level = 0;
  Slice(Text, readSmallFile("/proc/sys/kernel/perf_event_paranoid", Text,
                            sizeof(Text)))
      .takeNumber(Level);
  // The kernel's own refusals are EACCES.
  bool IsFiltered = seccomp::hasFilter();
  if (Error == -ENOBUFS)
    return {Sampling::NoLockedMemory};
  if (Error == -EACCES && Level > 2)
    return {Sampling::Paranoid, static_cast<uint32_t>(Level)};
  if (IsFiltered && (Error == -EPERM || Error == -ENOSYS || Error == -EACCES))
    return {Sampling::Filtered};
  return {Sampling::Failed, static_cast<uint32_t>(-Error)};
}

/// \p First is null if there are no samples at all.
void noteMissingEvents(const ThreadWatch *First) {
  String<256> Missing;
  for (uint32_t Event = PerfRing::PageFaults;
       Event != PerfRing::FirstOther + options().Events.Count; ++Event) {
    bool IsAskedFor = Event >= PerfRing::FirstOther;
    Slice Name =
        IsAskedFor
            ? options().Events.List[Event - PerfRing::FirstOther].Name.slice()
            : "page-faults";
    Ref &Record = Common.Events[Event];
    if (Record && First && First->has(Event))
      arena::publish(arena::at<image::Event>(Record), image::Kind::Event);
    else if (Record = 0; IsAskedFor)
      Missing << (Missing.size() ? "," : "") << Name;
  }
  if (Missing.size())
    arena::header().MissingEvents = arena::addText(Missing.slice());
}

uint64_t ringSize(uint32_t Number) {
  return (Number < 2 ? 128 : Number < 10 ? 64 : 16) * PageSize;
}

/// The first watch shows what this machine allows.
void begin(Thread &T) {
  static bool IsFatal;
  if (!Common.Events[PerfRing::PageFaults]) {
    Common.Events[PerfRing::PageFaults] =
        arena::addText("page-faults", image::Kind::Void);
    for (uint32_t I = 0; I != options().Events.Count; ++I)
      Common.Events[PerfRing::FirstOther + I] = arena::addText(
          options().Events.List[I].Name.slice(), image::Kind::Void);
    IsFatal = seccomp::killsFor(SYS_perf_event_open);
  }
  long Result = IsFatal ? -EPERM : Watches[0].open(T, Common, ringSize(0));
  if (Result == -EACCES) {
    Common.SeesKernel = false;
    Result = Watches[0].open(T, Common, ringSize(0));
  }
  if (Result == -ESRCH) {
    Common.SeesKernel = true;
    return;
  }
  Progress = Result ? Stage::GivenUp : Stage::Working;
  arena::header().Addresses =
      Result ? explain(Result)
             : file::AddressFacts{Common.SeesKernel ? Sampling::Everywhere
                                                    : Sampling::UserOnly};
  noteMissingEvents(Result ? nullptr : Watches);
  NumUsed = !Result;
  if (NumUsed)
    mappings::noteFirstMappings();
  StartedAt = readClock();
  addUnseenFaults(/*Keep=*/false);
}

uint64_t periodAt(uint64_t Now) {
  // Light code has no other source of time.
  if (Now <= StartedAt + LongTime || samplesStacks())
    return Now <= StartedAt + EarlyTime ? FirstPeriod : UsualPeriod;
  // The question itself goes through the host.
  if (!LatePeriod)
    LatePeriod = isUnderHypervisor() ? LongPeriod : UsualPeriod;
  return LatePeriod;
}

void finish(ThreadWatch &W) {
  W.settle();
  W.close();
}

/// Null if the thread has to do without.
ThreadWatch *watch(Thread &T, uint64_t Now) {
  ThreadWatch *Free = nullptr, *Idlest = nullptr;
  for (ThreadWatch &W : watches()) {
    if (!W.isOpen())
      Free = Free ? Free : &W;
    else if (W.isOf(T))
      return &W;
    else if (Now > W.activeAt() + TimeAtRest &&
             (!Idlest || W.activeAt() < Idlest->activeAt()))
      Idlest = &W;
  }
  if (!recording::isOn() || Progress == Stage::GivenUp ||
      Now + OpeningAllowance * TimeOverWork < OpenedUntil)
    return nullptr;
  if (Progress == Stage::Untried) {
    begin(T);
    return NumUsed ? Watches : nullptr;
  }
  if (!Free && NumUsed != MostWatches)
    Free = &Watches[NumUsed++];
  long Result =
      Free ? Free->open(T, Common, ringSize(Free - Watches)) : -ENOBUFS;
  if ((Result == -ENOBUFS || Result == -EMFILE) && Idlest) {
    drain(Now);
    if (Idlest->isOpen())
      finish(*Idlest);
    Free = Idlest;
    Result = Free->open(T, Common, ringSize(Free - Watches));
  }
  if (Free)
    OpenedUntil = larger(OpenedUntil, Now) +
                  smaller(readClock() - Now, Millisecond) * TimeOverWork;
  return Result ? nullptr : Free;
}

} // namespace

void noteFork() { __atomic_fetch_add(&NumMade, 1, __ATOMIC_RELAXED); }

void awaitSampling() {
  static bool HasWarned;
  const file::AddressFacts &Facts = arena::header().Addresses;
  if (keeper::role() != keeper::Role::Kept || !options().SamplesAddresses ||
      !recording::isOn() ||
      (Facts.State != Sampling::NotTried && !Facts.hasSamples()) ||
      __atomic_fetch_add(&NumMade, 1, __ATOMIC_RELAXED) >= MostThatWait)
    return;
  keeper::ask(Job::Watch);
  if (Slice Names = arena::text(arena::header().MissingEvents);
      !Names.empty() &&
      !__atomic_exchange_n(&HasWarned, true, __ATOMIC_RELAXED))
    warn((String<256>() << "this machine cannot sample " << Names
                        << "; the rest is recorded")
             .slice());
}

void reset() {
  // A keeper's child has neither its rings nor its descriptors.
  for (ThreadWatch &W : watches())
    W = {};
  NumUsed = StartedAt = OpenedUntil = NextNaming = NumUnseenFaults = 0;
  Common = {.PeriodNs = FirstPeriod, .CatchUp = [] { lookAhead(); }};
  Progress = options().SamplesAddresses ? Stage::Untried : Stage::GivenUp;
  mappings::reset();
  hits::reset();
  routines::reset();
}

void noteCaller(Thread &T) { watch(T, readClock()); }

void noteRunning(Thread &T, const Schedule &Seen, uint64_t Now) {
  if (Progress == Stage::Working)
    Common.PeriodNs = periodAt(Now);
  if (ThreadWatch *W = watch(T, Now))
    W->noteSchedule(Seen, Now);
}

void unwind(hits::Stack &Into, const BlockedCall &At) {
  if (Progress == Stage::Working)
    Into.read({At.Address, At.StackPointer}, readClock(), Common.CatchUp);
}

void drain(uint64_t Now) {
  ++Common.NumDrains;
  // Asked first, since a thread has samples up to its end.
  uint64_t Ended = 0;
  for (ThreadWatch &W : watches())
    Ended |= uint64_t{W.isOpen() && W.hasEnded()} << (&W - Watches);
  mappings::beginRound(/*MayBeBehind=*/lookAhead());
  for (ThreadWatch &W : watches()) {
    if (W.isOpen())
      W.drain(Now);
    if (Ended >> (&W - Watches) & 1)
      finish(W);
  }
}

void settle() {
  if (Progress != Stage::Working)
    return;
  drain(readClock());
  for (ThreadWatch &W : watches())
    if (W.isOpen())
      W.settle();
  addUnseenFaults(recording::isOn());
  if (samplesStacks())
    stacks::settle();
}

void settleAfterExec() {
  if (Progress != Stage::Working)
    return;
  drain(readClock());
  if (samplesStacks())
    stacks::settle();
}

void doChores(uint64_t Now) {
  if (!recording::isOn() && !WasOnAtChores && NumUsed) {
    for (ThreadWatch &W : watches())
      if (W.isOpen())
        finish(W);
    NumUsed = 0;
  }
  WasOnAtChores = recording::isOn();
  if (Now < NextNaming)
    return;
  // A process that is killed can no longer be asked.
  if (Progress == Stage::Working)
    addUnseenFaults(recording::isOn());
  routines::name();
  NextNaming = Now + (readClock() - Now) * TimeOverWork;
}

} // namespace footfall::rt::addresses
