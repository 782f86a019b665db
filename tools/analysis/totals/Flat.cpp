// A function's total takes only its outermost contexts, so recursion counts
// once.

#include "analysis/totals/Flat.h"
#include "analysis/totals/Recursion.h"
#include "analysis/totals/Stated.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<Index> Flat::sorted(const Profile &P, Column By) const {
  std::vector<Index> Result;
  for (auto [I, Row] : enumerate(Rows))
    if (Row.Ran && P.Functions[I].IsListed)
      Result.push_back(I);
  sortByRank(Result, [&](Index F) {
    return std::pair(rankOf(Rows[F], By), NameOrder{P.Functions[F].Name});
  });
  return Result;
}

Flat flatten(const Profile &P) {
  Flat Result{std::vector<FlatRow>(P.Functions.size()), P.whole()};
  StatedTotals Stated(P);
  for (const profile::StatedTotal &S : P.Stated)
    if (S.Caller == None)
      Result.Rows[S.Callee].Total += S.Total;
  Outermost Outer(P.Functions.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    // Neighbouring contexts are of unrelated functions.
    constexpr size_t Ahead = 12;
    if (I + Ahead < P.Contexts.size() &&
        P.Contexts[I + Ahead].Function != None) {
      const FlatRow &Later = Result.Rows[P.Contexts[I + Ahead].Function];
      __builtin_prefetch(&Later.Self);
      __builtin_prefetch(&Later.Total);
      __builtin_prefetch(&Later.Ran);
    }
    if (C.Function == None)
      continue;
    FlatRow &Row = Result.Rows[C.Function];
    Row.Ran = true;
    Row.Self += P.self(I);
    if (!Outer.visit(C.Function, I, C))
      Row.IsRecursive = true;
    else if (Stated.hasFunctionOf(C))
      Row.Total.at(metric::Calls) += P.total(I)[metric::Calls];
    else
      Row.Total += P.total(I);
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
    Result.ProbeNs += T.ProbeNs;
    Result.BookkeepingNs += T.BookkeepingNs;
  }
  return Result;
}

} // namespace footfall::analysis
