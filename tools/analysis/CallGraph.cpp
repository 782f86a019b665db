// Calls give the counts. Costs come from each function's outermost contexts, so
// the arcs into a function add up to its total.

#include "analysis/CallGraph.h"
#include "analysis/Stated.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<Arc> buildCallGraph(const Profile &P, Detail Level) {
  std::vector<Arc> Arcs;
  DenseMap<std::pair<uint64_t, uint64_t>, size_t> Known;
  auto ArcFor = [&](Index Caller, Index Callee,
                    profile::Position Site) -> Arc & {
    Arc New{Caller, Callee,
            Level == Detail::BySite ? Site : profile::Position()};
    auto [It, IsNew] =
        Known.try_emplace({uint64_t{New.Callee} << 32 | New.Caller,
                           uint64_t{New.Site.File} << 32 | New.Site.Line},
                          Arcs.size());
    if (IsNew)
      Arcs.push_back(New);
    return Arcs[It->second];
  };

  StatedTotals Stated(P);
  for (const profile::StatedTotal &S : P.Stated)
    if (S.Caller != None)
      ArcFor(S.Caller, S.Callee, S.Site).Total += S.Total;
  std::vector<Index> CountedUntil(P.Functions.size());
  std::vector<bool> IsInner(P.Contexts.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None || C.IsCoarse)
      continue;
    IsInner[I] = I < CountedUntil[C.Function];
    if (IsInner[I])
      continue;
    CountedUntil[C.Function] = C.End;
    if (Index Caller = P.Contexts[C.Parent].Function;
        !Stated.hasArcTo(C, Caller))
      ArcFor(Caller, C.Function, C.Site).Total += C.Total;
  }
  for (const profile::Call &C : P.Calls) {
    if (P.Contexts[C.To].Function == None)
      continue;
    Arc &A =
        ArcFor(P.Contexts[C.From].Function, P.Contexts[C.To].Function, C.Site);
    A.Calls += C.Count;
    A.ReentersCallee |=
        IsInner[C.To] || (C.To <= C.From && C.From < P.Contexts[C.To].End);
  }
  sort(Arcs, [](const Arc &A, const Arc &B) {
    return std::tie(A.Caller, A.Callee, A.Site) <
           std::tie(B.Caller, B.Callee, B.Site);
  });
  return Arcs;
}

} // namespace footfall::analysis
