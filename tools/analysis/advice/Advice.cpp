// An entry needs a cause that was measured or that the compiler gave, a change
// that would remove it, and enough time at stake to be worth that change.

#include "analysis/advice/Advice.h"
#include "analysis/graph/CallGraph.h"
#include "analysis/source/Sites.h"
#include "analysis/threads/Locks.h"
#include "analysis/totals/Stalls.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr uint64_t LeastNs = 2'000'000;

/// Where most of a function's own \p Of was measured, or else its start.
profile::Position hottestLine(const Profile &P, Index Function, MetricId Of) {
  std::map<profile::Position, uint64_t> Lines;
  for (const profile::Spot &S : P.Spots)
    if (S.Of == Of && S.Site.Line && P.Contexts[S.Context].Function == Function)
      Lines[userLineOf(P, {S.Site, S.InlinedSite})] += S.Value;
  return Lines.empty() ? P.Functions[Function].Start
                       : max_element(Lines, less_second())->first;
}

void adviseOnStalls(const AdviceInput &In, std::vector<Advice> &Out) {
  const Profile &P = In.P;
  const std::optional<MetricId> Kernel = P.Metrics.find(profile::KernelTime),
                                Faults = P.Metrics.find(profile::PageFaults);
  for (auto [I, Row] : enumerate(In.Figures.Rows)) {
    const auto F = static_cast<Index>(I);
    const uint64_t Ns = Row.Self[In.Time];
    if (Ns < In.LeastNs || !P.Functions[F].IsInstrumented)
      continue;
    if (Kernel && Faults && 2 * Row.Self[*Kernel] > Ns && Row.Self[*Faults])
      Out.push_back({Advice::PageFaults, F, hottestLine(P, F, *Faults),
                     Row.Self[*Kernel], Row.Self[*Faults]});
    else if (activityOf(P, F, Row) == Activity::Stalled)
      Out.push_back({Advice::Stall, F, hottestLine(P, F, metric::Time), Ns,
                     Row.Self[metric::Cycles]});
  }
}

/// The first stack of a lock's, for as far as that has most of its time.
std::vector<Index> leadingStack(ArrayRef<LockPath> Paths, uint64_t &Ns) {
  const uint64_t All = Ns;
  std::vector<Index> Stack;
  for (auto [I, Path] : enumerate(Paths)) {
    if (I && (Path.Depth <= Paths[I - 1].Depth || 2 * Path.all() < All))
      break;
    copy_if(Path.Functions, std::back_inserter(Stack),
            [](Index F) { return F != None; });
    Ns = Path.all();
  }
  return Stack;
}

void adviseOnLocks(const AdviceInput &In, std::vector<Advice> &Out) {
  const Profile &P = In.P;
  const std::optional<MetricId> Blame =
      P.Metrics.findOfWaits(profile::LockBlame);
  if (!Blame)
    return;
  for (const LockRow &Lock : sumLocks(P).Rows) {
    uint64_t BlamedNs = Lock.all();
    if (BlamedNs < In.LeastNs)
      break;
    const std::vector<Index> Stack = leadingStack(Lock.Holders, BlamedNs);
    // The code to change is where the lock is taken, and so waited for.
    auto Find = [&](bool HasToWait) {
      return find_if(reverse(Stack), [&](Index F) {
        return P.Functions[F].IsInstrumented &&
               (!HasToWait || any_of(Lock.Waiters, [&](const LockPath &Path) {
                 return is_contained(Path.Functions, F);
               }));
      });
    };
    auto Taker = Find(true);
    if (Taker == Stack.rend())
      Taker = Find(false);
    if (Taker == Stack.rend())
      continue;
    Advice Found{Advice::Contention, *Taker, P.Functions[*Taker].Start,
                 Lock.all(), BlamedNs};
    Found.Other = Taker == Stack.rbegin() ? None : Taker[-1];
    uint64_t Most = 0;
    for (const Arc &A : buildCallGraph(P, Detail::BySite, {*Taker}))
      if (A.Caller == *Taker && A.Callee == Found.Other &&
          A.Total[*Blame] >= Most) {
        Most = A.Total[*Blame];
        Found.Where = A.Site;
      }
    if (Lock.Is == LockRow::Variable)
      Found.Detail = Lock.Name;
    Out.push_back(std::move(Found));
  }
}

} // namespace

AdviceList advise(const Profile &P, const Flat &Figures) {
  const MetricId Time = P.has(metric::Running) ? metric::Running : metric::Time;
  AdviceList List{Figures.Total[Time]};
  if (std::optional<MetricId> Waits = P.Metrics.findOfWaits(profile::LockWait))
    List.WholeNs += Figures.Total[*Waits];
  // Advice is about the functions as they were compiled.
  if (List.WholeNs < LeastNs ||
      any_of(P.Functions, std::mem_fn(&profile::Function::IsInlined)))
    return List;
  const AdviceInput In{
      P, Figures, Time,
      std::max(List.WholeNs / 100 * AdviceList::LeastPercent, LeastNs)};
  for (auto *Part :
       {adviseOnCompiler, adviseOnLibraries, adviseOnStalls, adviseOnLocks})
    Part(In, List.Entries);
  erase_if(List.Entries, [&](const Advice &Each) {
    return Each.StakeNs < In.LeastNs || !P.Functions[Each.Function].IsListed;
  });
  sortByRank(List.Entries, [](const Advice &Each) { return Each.StakeNs; });
  return List;
}

} // namespace footfall::analysis
