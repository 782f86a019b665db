// A function's total takes only its outermost contexts, so recursion counts
// once.

#include "analysis/totals/Flat.h"
#include "analysis/totals/Recursion.h"
#include "analysis/totals/Stated.h"

using namespace llvm;

namespace footfall::analysis {

uint64_t valueOf(const Figures &F, Order By) {
  switch (By) {
  case Order::Self:
    return F.Self.timeNs();
  case Order::Total:
    return F.Total.timeNs();
  case Order::Calls:
    return F.Calls;
  case Order::Cycles:
    return F.Self.cycles();
  case Order::TotalCycles:
    return F.Total.cycles();
  case Order::Waiting:
    return F.Self.WaitingNs;
  case Order::TotalWaiting:
    return F.Total.WaitingNs;
  case Order::Running:
    return F.Self.RunningNs;
  case Order::TotalRunning:
    return F.Total.RunningNs;
  case Order::Samples:
    return F.Self.Samples;
  case Order::TotalSamples:
    return F.Total.Samples;
  case Order::Mean:
    return F.Calls ? F.Total.timeNs() / F.Calls : 0;
  }
  llvm_unreachable("every order has a value");
}

bool ranksAbove(const Figures &A, const Figures &B, Order By) {
  if (uint64_t First = valueOf(A, By), Second = valueOf(B, By); First != Second)
    return First > Second;
  // In a profile without time, the figure that it has takes over.
  auto Key = [By](const Figures &F) {
    const Cost &Next = By == Order::Self ? F.Self : F.Total;
    return std::tuple(F.Total.timeNs(), Next.cycles(), Next.Samples,
                      F.Total.cycles(), F.Total.Samples, F.Calls);
  };
  return Key(A) > Key(B);
}

std::vector<Index> Flat::sorted(const Profile &P, Order By) const {
  std::vector<Index> Result;
  for (auto [I, Row] : enumerate(Rows))
    if (Row.Ran && P.Functions[I].IsListed)
      Result.push_back(I);
  sort(Result, [&](Index A, Index B) {
    if (ranksAbove(Rows[A], Rows[B], By))
      return true;
    return !ranksAbove(Rows[B], Rows[A], By) &&
           std::tie(P.Functions[A].Name, A) < std::tie(P.Functions[B].Name, B);
  });
  return Result;
}

Flat flatten(const Profile &P) {
  Flat Result{std::vector<FlatRow>(P.Functions.size())};
  StatedTotals Stated(P);
  for (const profile::StatedTotal &S : P.Stated)
    if (S.Caller == None)
      Result.Rows[S.Callee].Total += S.Total;
  Outermost Outer(P.Functions.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None)
      continue;
    FlatRow &Row = Result.Rows[C.Function];
    Row.Ran = true;
    Row.Calls += C.Calls;
    Row.Self += C.Self;
    Result.Calls += C.Calls;
    Result.Total += C.Self;
    if (!Outer.visit(C.Function, I, C))
      Row.IsRecursive |= !C.IsCoarse;
    else if (!Stated.hasFunctionOf(C))
      Row.Total += C.Total;
  }
  // Every function on a folded loop is recursive, not only the one at its top.
  std::vector<Index> MarkedUpTo(P.Contexts.size(), None);
  for (const profile::Call &C : P.Calls) {
    if (!leadsBack(P, C))
      continue;
    for (Index I = C.From; I != None && I >= C.To && MarkedUpTo[I] > C.To;
         I = P.Contexts[I].Parent) {
      MarkedUpTo[I] = C.To;
      if (P.Contexts[I].Function != None)
        Result.Rows[P.Contexts[I].Function].IsRecursive = true;
    }
  }
  for (const profile::Thread &T : P.Threads) {
    Result.OutsideNs += T.OutsideNs;
    Result.ExcludedNs += T.ExcludedNs;
  }
  return Result;
}

} // namespace footfall::analysis
