// It copies the contexts that those arcs touch, with the paths to them, and has
// buildCallGraph work on that small profile. The paths are what decides whether
// a call re-enters a function, so the figures are the same.

#include "analysis/graph/ArcsAround.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<Arc> findArcsAround(const Profile &P, Index Function) {
  std::vector<bool> IsOwn(P.Contexts.size()), IsKept(P.Contexts.size());
  auto Keep = [&](Index I) {
    for (; I != None && !IsKept[I]; I = P.Contexts[I].Parent)
      IsKept[I] = true;
  };
  for (auto [I, C] : enumerate(P.Contexts)) {
    IsOwn[I] = C.Function == Function;
    if (IsOwn[I] || (C.Parent != None && IsOwn[C.Parent]))
      Keep(I);
  }
  Profile Part;
  Part.Functions.resize(P.Functions.size());
  Part.Threads = P.Threads;
  Part.Stated = P.Stated;
  for (const profile::Call &C : P.Calls)
    if (IsOwn[C.From] || IsOwn[C.To]) {
      Keep(C.From);
      Keep(C.To);
      Part.Calls.push_back(C);
    }

  std::vector<Index> Kept;
  for (Index I = 0; I != P.Contexts.size(); ++I)
    if (IsKept[I])
      Kept.push_back(I);
  auto Renumber = [&](Index &I) {
    I = I == None ? None : lower_bound(Kept, I) - Kept.begin();
  };
  for (Index I : Kept) {
    profile::Context &C = Part.Contexts.emplace_back(P.Contexts[I]);
    Renumber(C.Parent);
    Renumber(C.End);
  }
  for (profile::Call &C : Part.Calls) {
    Renumber(C.From);
    Renumber(C.To);
  }

  std::vector<Arc> Arcs = buildCallGraph(Part, Detail::BySite);
  erase_if(Arcs, [&](const Arc &A) {
    return A.Caller != Function && A.Callee != Function;
  });
  return Arcs;
}

} // namespace footfall::analysis
