// Calls give the counts. Costs come from each function's outermost contexts, so
// the arcs into a function add up to its total.

#include "analysis/CallGraph.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<Arc> buildCallGraph(const Profile &P, Detail Level) {
  std::vector<Arc> Arcs;
  DenseMap<std::pair<uint64_t, uint64_t>, size_t> Known;
  auto ArcFor = [&](Index From, Index To, profile::Position Site) -> Arc & {
    Arc New{P.Contexts[From].Function, P.Contexts[To].Function,
            Level == Detail::BySite ? Site : profile::Position()};
    auto [It, IsNew] =
        Known.try_emplace({uint64_t{New.Callee} << 32 | New.Caller,
                           uint64_t{New.Site.File} << 32 | New.Site.Line},
                          Arcs.size());
    if (IsNew)
      Arcs.push_back(New);
    return Arcs[It->second];
  };

  std::vector<Index> CountedUntil(P.Functions.size());
  std::vector<bool> IsInner(P.Contexts.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None || C.IsCoarse)
      continue;
    IsInner[I] = I < CountedUntil[C.Function];
    if (IsInner[I])
      continue;
    CountedUntil[C.Function] = C.End;
    ArcFor(C.Parent, I, C.Site).Total += C.Total;
  }
  for (const profile::Call &C : P.Calls) {
    if (P.Contexts[C.To].Function == None)
      continue;
    Arc &A = ArcFor(C.From, C.To, C.Site);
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
