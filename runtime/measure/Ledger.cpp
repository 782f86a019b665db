// The kernel says how much, and looks say where. Running time goes to the next
// look that finds the thread working, so one look stands for any brief jobs
// that the others missed. Time on the run queue goes to where the thread was
// last seen. The rest is sleep, and goes to the next look that finds it asleep.
//
// The kernel's figures stand still while a thread stays on a core, just as they
// do while it waits for one. A thread that has moved is on a core, and is
// charged in advance. One that has not is charged when the kernel next speaks.

#include "measure/Ledger.h"
#include "light/Mode.h"
#include "light/StackTime.h"
#include "process/Options.h"
#include "waits/Parts.h"

using footfall::file::PartKind;

namespace footfall::rt {
namespace {

/// Past this, time that no look has found a place for goes to the last that
/// would do. Later looks may be of other work.
constexpr int64_t MostUnplaced = 16 * Millisecond;
/// Of the interval in which it woke, this much may have been running.
constexpr int64_t MostAfterWaking = Millisecond;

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
  BlockedCall Blocked = Running ? BlockedCall() : readSystemCall(Tid);
  return Blocked.State == BlockedCall::InCall && IsAvoided(Blocked.Number);
}

uint64_t positive(int64_t Ns) { return larger<int64_t>(Ns, 0); }

} // namespace

void Ledger::charge(Look At, uint64_t Ns, Use How) const {
  auto *S = arena::at<Sample>(At.Place);
  bool IsRunning = How == Use::Running;
  if (!S || !Ns)
    return;
  if (IsRunning && At.IsBookkeeping)
    return parts::addBookkeeping(*Of, Ns);
  keepPathTo(*S);
  if (isExcluded(Tid, *S, IsRunning)) {
    S->ExcludedNs += Ns;
    return;
  }
  (IsRunning ? S->RunningNs : S->WaitingNs) += Ns;
  // One that spins gives up its core because of the lock.
  bool Spins = At.Cause == PartKind::LockSpin;
  if (IsRunning)
    parts::addRunning(At, Ns);
  else
    parts::addWaiting(At,
                      Spins               ? PartKind::LockWait
                      : How == Use::Queue ? PartKind::Runnable
                                          : At.Cause,
                      Ns);
}

/// The count stands for precision.
void Ledger::count(Look At, bool IsRunning) const {
  auto *S = arena::at<Sample>(At.Place);
  if (!S || (IsRunning && (At.IsBookkeeping || At.IsStandIn)) ||
      isExcluded(Tid, *S, IsRunning))
    return;
  keepPathTo(*S);
  ++S->Count;
}

void Ledger::addSampled(Look At, uint64_t Ns, bool IsSample) {
  // Running time that is no bookkeeping needs no thread's ledger.
  const Ledger Any;
  Any.charge(At, Ns, Use::Running);
  if (IsSample)
    Any.count(At, /*IsRunning=*/true);
}

void Ledger::run(Look At, uint64_t Ns) {
  if (Of && samplesStacks())
    stacks::addRunning(*Of, Ns);
  else
    charge(At, Ns, Use::Running);
  CreditNs -= static_cast<int64_t>(Ns);
}

void Ledger::wait(Look At, int64_t Ns, Use How) {
  uint64_t Due = positive(smaller(Ns, BalanceNs));
  // It may wait for a core or a page there. Only a signal handler sleeps.
  if (!At.IsBookkeeping || At.Place == LastSleep.Place)
    charge(At, Due, How);
  else if (Due)
    parts::addBookkeeping(*Of, Due);
  BalanceNs -= static_cast<int64_t>(Due);
}

void Ledger::open(const Interval &Since) {
  CreditNs += static_cast<int64_t>(Since.RanNs);
  BalanceNs += static_cast<int64_t>(Since.WallNs - Since.RanNs);
  if (Was == Activity::Unseen)
    return;
  wait(Last, static_cast<int64_t>(Since.ReadyNs), Use::Queue);
  if (!Since.RanNs && !Since.HasNewTurn)
    return;
  // As much of it as was not on the run queue.
  uint64_t Held = HeldNs - smaller(HeldNs, Since.ReadyNs);
  if (Since.HasNewTurn || Was != Activity::Working)
    run(Last, smaller(Held, positive(CreditNs)));
  else
    run(Last, smaller(Held, positive(CreditNs + LagNs)));
  HeldNs = 0;
}

void Ledger::limitCredit(Look Here) {
  if (CreditNs > MostUnplaced + LagNs)
    run(LastWork.Place ? LastWork : Here, CreditNs - MostUnplaced);
}

void Ledger::noteAsleep(const Interval &Since, Look Here) {
  open(Since);
  Last = LastSleep = Here;
  Was = Activity::Asleep;
  HeldNs = 0;
  wait(Here, BalanceNs);
  count(Here, /*IsRunning=*/false);
  limitCredit(Here);
}

void Ledger::noteWoken(const Interval &Since, Look Here) {
  open(Since);
  if (Was == Activity::Asleep)
    wait(Last, BalanceNs - MostAfterWaking);
  Last = LastSleep = Here;
  Was = Activity::Woken;
  HeldNs = 0;
  count(Here, /*IsRunning=*/false);
  limitCredit(Here);
}

void Ledger::notePreempted(const Interval &Since, Look Here) {
  open(Since);
  if (Was == Activity::Asleep)
    wait(Last, BalanceNs - MostAfterWaking);
  Last = Here;
  LastWork = LastWork.Place || Here.IsBookkeeping ? LastWork : Here;
  Was = Activity::Woken;
  HeldNs = 0;
}

bool Ledger::isOverdue(const Interval &Since) const {
  return CreditNs + static_cast<int64_t>(Since.RanNs) > MostUnplaced / 2;
}

void Ledger::noteWorking(const Interval &Since, const Look *Looks,
                         uint32_t NumLooks) {
  open(Since);
  if (Was == Activity::Asleep)
    wait(Last, BalanceNs - MostAfterWaking);
  bool HasMoved = false;
  for (uint32_t I = 0; I != NumLooks; ++I) {
    HasMoved |= Looks[I].Place != Last.Place;
    if (!I || Looks[I].Place != Looks[I - 1].Place)
      count(Looks[I], /*IsRunning=*/true);
  }
  bool HasKeptCore = Was == Activity::Working && !Since.HasNewTurn;
  Was = Activity::Working;
  if (HasKeptCore && !HasMoved && !Since.RanNs) {
    HeldNs += Since.WallNs;
    return;
  }

  uint64_t Ns = positive(CreditNs);
  if (HasKeptCore) {
    run(Last, smaller(HeldNs, positive(CreditNs + LagNs)));
    uint64_t Allowed = smaller(Since.WallNs, positive(CreditNs + LagNs));
    Ns = larger(positive(CreditNs), Allowed);
    // The whole machine was held up, as a virtual one can be.
    wait(Looks[0], static_cast<int64_t>(Since.WallNs - Allowed), Use::Queue);
  }
  HeldNs = 0;
  for (uint32_t Left = NumLooks; Left; --Left) {
    Last = Looks[NumLooks - Left];
    LastWork = Last.IsBookkeeping || !Last.Place ? LastWork : Last;
    run(Last, Ns / Left);
    Ns -= Ns / Left;
  }
  if (BalanceNs > MostUnplaced + LagNs)
    wait(LastSleep.Place ? LastSleep : Last, BalanceNs - MostUnplaced - LagNs);
}

uint64_t Ledger::giveUpRunning() {
  uint64_t Ns = positive(CreditNs);
  takeRunning(-Ns);
  return Ns;
}

void Ledger::takeRunning(uint64_t Ns) {
  CreditNs += static_cast<int64_t>(Ns);
  BalanceNs -= static_cast<int64_t>(Ns);
}

void Ledger::settle() {
  if (Was == Activity::Unseen)
    return;
  // Had it been on a core for longer, the kernel would have said so.
  if (HeldNs <= positive(CreditNs + LagNs))
    run(Last, HeldNs);
  else
    wait(Last, static_cast<int64_t>(HeldNs), Use::Queue);
  HeldNs = 0;
  run(LastWork.Place ? LastWork : Last, positive(CreditNs));
  // What was charged in advance is still in the balance.
  wait(Was == Activity::Working && LastSleep.Place ? LastSleep : Last,
       BalanceNs + smaller<int64_t>(CreditNs, 0),
       Was == Activity::Woken ? Use::Queue : Use::Sleep);
}

void Ledger::close(uint64_t RanNs) {
  // It was there for at least as long as it ran.
  CreditNs += static_cast<int64_t>(RanNs);
  if (Was == Activity::Working) {
    uint64_t Held = smaller(HeldNs, positive(CreditNs));
    run(Last, Held);
    BalanceNs -= static_cast<int64_t>(smaller<uint64_t>(RanNs, LagNs));
    wait(Last, static_cast<int64_t>(HeldNs - Held), Use::Queue);
    HeldNs = 0;
  }
  if (CreditNs < 0 && Of && samplesStacks()) {
    Of->Stacks.UnplacedNs += CreditNs;
    CreditNs = 0;
  }
  // What it spun for a lock has been blamed on the holder already.
  if (auto *S = CreditNs < 0 ? arena::at<Sample>(LastWork.Place) : nullptr;
      S && !S->LockCall) {
    uint64_t Back = smaller<uint64_t>(-CreditNs, S->RunningNs);
    S->RunningNs -= Back;
    CreditNs += static_cast<int64_t>(Back);
  }
  settle();
}

void Ledger::inheritFrom(const Ledger &Earlier) {
  CreditNs = larger<int64_t>(Earlier.CreditNs, 0);
  LastWork = Earlier.LastWork;
}

} // namespace footfall::rt
