// The derived edges form a forest. What flows into a vertex flows out, so a
// vertex with one unknown edge gives that edge, and the forest is peeled from
// its leaves. The outside vertex is never used that way: it takes up whatever
// does not balance.

#include "profile/FlowSolver.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

using namespace llvm;

namespace footfall::profile {

std::optional<FlowSolver> FlowSolver::create(ArrayRef<trace::Edge> Edges) {
  FlowSolver Solver;
  uint32_t NumVertices = 1;
  for (const trace::Edge &E : Edges)
    NumVertices = std::max({NumVertices, E.From + 1, E.To + 1});

  SmallVector<SmallVector<uint32_t, 8>, 32> Touching(NumVertices);
  SmallVector<uint32_t, 32> NumUnknown(NumVertices);
  SmallVector<bool, 64> Unknown(Edges.size());
  Solver.Derived.reserve(Edges.size());
  // An edge has two ends, and each vertex is used once at most.
  Solver.Steps.reserve(2 * Edges.size());
  for (auto [I, E] : enumerate(Edges)) {
    Unknown[I] = E.Source == file::EdgeSource::Derived;
    if (Unknown[I])
      Solver.Derived.push_back(I);
    if (E.From == E.To)
      continue;
    for (uint32_t Vertex : {E.From, E.To}) {
      Touching[Vertex].push_back(I);
      NumUnknown[Vertex] += Unknown[I];
    }
  }

  size_t NumSolved = 0;
  for (uint32_t Start = file::Outside + 1; Start != NumVertices; ++Start)
    for (uint32_t V = Start; V != file::Outside && NumUnknown[V] == 1;) {
      uint32_t Target =
          *find_if(Touching[V], [&](uint32_t I) { return Unknown[I]; });
      bool Enters = Edges[Target].To == V;
      for (uint32_t Other : Touching[V])
        if (Other != Target)
          Solver.Steps.push_back(
              {Target, Other, (Edges[Other].To == V) == Enters});
      Unknown[Target] = false;
      --NumUnknown[Edges[Target].From];
      --NumUnknown[Edges[Target].To];
      ++NumSolved;
      V = Enters ? Edges[Target].From : Edges[Target].To;
    }
  if (NumSolved != Solver.Derived.size())
    return std::nullopt;
  return Solver;
}

void FlowSolver::solve(MutableArrayRef<uint64_t> Counts) const {
  for (uint32_t Edge : Derived)
    Counts[Edge] = 0;
  for (const Step &S : Steps)
    Counts[S.To] += S.Negate ? -Counts[S.From] : Counts[S.From];
}

std::vector<uint64_t> FlowSolver::weigh(ArrayRef<uint64_t> Costs) const {
  std::vector<uint64_t> Weights(Costs.begin(), Costs.end());
  for (const Step &S : reverse(Steps))
    Weights[S.From] += S.Negate ? -Weights[S.To] : Weights[S.To];
  for (uint32_t Edge : Derived)
    Weights[Edge] = 0;
  return Weights;
}

} // namespace footfall::profile
