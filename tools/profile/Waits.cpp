// A running program's parts can be read a moment after their whole. So each
// takes no more than is left of that.

#include "profile/Waits.h"
#include "names/SourceNames.h"

using namespace llvm;
using footfall::file::LockKind;
using footfall::file::PartKind;

namespace footfall::profile {

static bool isSpinning(const trace::Part &P) {
  return P.Is == PartKind::LockSpin || P.Is == PartKind::SpinBlame;
}

WaitReader::WaitReader(Placement &Nodes, Profile &Out,
                       std::vector<Index> &Makers)
    : Nodes(Nodes), File(Nodes.file().Waited), Out(Out),
      FirstLock(Out.Locks.size()) {
  if (!Nodes.file().Run.hasTime())
    return;
  Out.Sets.back().Threads = File.Threads;
  if (!File.Threads)
    return;
  addMetrics();
  for (const trace::Lock &L : File.Locks)
    addLock(L, Makers);
  for (const trace::Part &P : File.Parts)
    Parts[P.Sample].push_back(&P);
  for (const trace::Deadlock &D : File.Deadlocks)
    Stuck[D.Sample] = &D;
}

void WaitReader::addMetrics() {
  auto Add = [&](StringRef Name, std::optional<MetricId> PartOf = {}) {
    return Out.Metrics.add({.Name = Name.str(),
                            .Unit = unit::Nanoseconds,
                            .IsExact = false,
                            .PartOf = PartOf,
                            .IsRoutine = true,
                            .IsOfWaits = true});
  };
  ForActive = Add(Active, metric::Time);
  ForRunnable = Add(Runnable, metric::Waiting);
  ForIdle = Add(Idle, metric::Waiting);
  ForLocks[false][false] = Add(LockWait, metric::Waiting);
  ForLocks[false][true] = Add(LockBlame);
  if (any_of(File.Parts, isSpinning)) {
    ForLocks[true][false] = Add(LockSpin, metric::Running);
    ForLocks[true][true] = Add(SpinBlame);
  }
  if (Nodes.file().Threads.size() > 1)
    ForSerial = Add(Serial, metric::Running);
}

void WaitReader::addLock(const trace::Lock &L, std::vector<Index> &Makers) {
  const trace::Node *N = Nodes.findNode(L.Node);
  bool IsPlaced = Nodes.isPlaced(N);
  Makers.push_back(IsPlaced ? Out.Contexts[Nodes.stateOf(*N).Context].Function
                            : None);
  Out.Locks.push_back(
      {static_cast<Index>(Out.Sets.size() - 1), L.Kind, L.Address,
       L.Kind == LockKind::Rendezvous
           ? L.Name
           : names::sourceName(L.Name, L.Kind == LockKind::Protected
                                           ? names::Language::Ada
                                           : names::Language::Unknown),
       L.Offset, "", IsPlaced ? Nodes.siteOf(*N, L.Slot).Where : Position()});
}

void WaitReader::addUse(Share &To, const trace::Part &Of, uint64_t Ns) const {
  bool IsBlame = Of.Is == PartKind::LockBlame || Of.Is == PartKind::SpinBlame;
  To.Time.at(ForLocks[isSpinning(Of)][IsBlame]) += Ns;
  if (const trace::Lock *L = findRecord(File.Locks, Of.Lock))
    To.Locks.push_back(
        {None, static_cast<Index>(FirstLock + (L - File.Locks.data())),
         IsBlame ? LockUse::Holder : LockUse::Waiter, isSpinning(Of), Ns});
}

WaitReader::Shares WaitReader::read(const trace::Sample &S) const {
  Shares Result{{{{metric::Time, S.RunningNs + S.WaitingNs},
                  {metric::Running, S.RunningNs},
                  {metric::Waiting, S.WaitingNs},
                  {metric::Samples, S.Count}}}};
  if (!File.Threads)
    return Result;
  Share &Own = Result.Own;
  uint64_t WaitingNs = S.WaitingNs, AloneNs = S.RunningNs,
           WorkingNs = S.RunningNs;
  for (const trace::Part *P : Parts.lookup(S.Self)) {
    auto TakeFrom = [P](uint64_t &Left) {
      uint64_t Ns = std::min(P->Ns, Left);
      Left -= Ns;
      return Ns;
    };
    switch (P->Is) {
    case PartKind::Other:
      break;
    case PartKind::Runnable:
      Own.Time.at(ForRunnable) += TakeFrom(WaitingNs);
      break;
    case PartKind::Asleep:
      Result.AsleepNs += std::min(P->Ns, WaitingNs);
      [[fallthrough]];
    case PartKind::Idle:
      Own.Time.at(ForIdle) += TakeFrom(WaitingNs);
      break;
    case PartKind::LockWait:
      addUse(Own, *P, TakeFrom(WaitingNs));
      break;
    case PartKind::LockSpin:
      addUse(Own, *P, TakeFrom(WorkingNs));
      break;
    case PartKind::Accompanied:
      TakeFrom(AloneNs);
      break;
    case PartKind::Bookkeeping:
      Result.BookkeepingNs += P->Ns;
      break;
    case PartKind::LockBlame:
    case PartKind::SpinBlame:
      addUse(P->IsOfWaiter ? Result.Unknown : Own, *P, P->Ns);
      break;
    }
  }
  Own.Time.at(ForActive) =
      Own.Time[metric::Time] - Own.Time[ForIdle] - Own.Time[ForRunnable];
  if (ForSerial)
    Own.Time.at(*ForSerial) = AloneNs;
  const trace::Deadlock *D = Stuck.lookup(S.Self);
  if (const trace::Lock *L = D ? findRecord(File.Locks, D->Lock) : nullptr;
      L && Nodes.threadOf(D->Holder) != None)
    Own.Locks.push_back(
        {None, static_cast<Index>(FirstLock + (L - File.Locks.data())),
         LockUse::Stuck, false, 0, Nodes.threadOf(D->Holder)});
  return Result;
}

void dropWaits(Profile &P) {
  if (!P.Metrics.findOfWaits(Idle))
    return;
  for (Metric &M : P.Metrics)
    M.IsPresent &= !M.IsOfWaits;
  erase_if(P.LockUses, [](const LockUse &U) { return U.As != LockUse::Stuck; });
  P.Notes.emplace_back("Waiting is not split by its cause, since some of the "
                       "profiles are from an earlier Footfall.");
}

} // namespace footfall::profile
