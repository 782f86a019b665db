// Estimates a tree of contexts from a call graph, on the assumption that a
// function behaves alike wherever it is called from.
//
// Callers come first. By a node's turn all its contexts exist, each with the
// weight that reached it. Its own cost is dealt out among them, and so is each
// arc that leaves it, which makes the callee's contexts.
//
// The number of paths can be exponential in the size of the graph. So an arc
// goes only to its caller's heaviest contexts: a few for every arc, and more in
// proportion to its cost.

#include "import/Graph.h"

using namespace llvm;

namespace footfall::imports {
namespace {

/// The contexts that a graph gets beyond one for each arc.
constexpr uint64_t SpareForEachArc = 32, MostSpare = 500'000;
/// Of looking for the ancestors that recursive calls lead to.
constexpr uint64_t MostSteps = 30'000'000;

double sizeOf(const Values &V) {
  for (MetricId Of : {metric::Cycles, metric::Time})
    if (V.raw(Of))
      return static_cast<double>(V.raw(Of));
  return static_cast<double>(V.raw(metric::Samples));
}

class Unfolder {
public:
  Unfolder(Graph &G, Index Top, Draft &To)
      : G(G), To(To), Top(Top), Leaving(G.Nodes.size()),
        Places(G.Nodes.size()) {}

  void run() {
    addUnexplainedCalls();
    IsForward = breakCycles(G);
    for (auto [I, A] : enumerate(G.Arcs))
      Leaving[A.From].push_back(I);
    std::vector<Index> Order = callersFirst();
    allotContexts(Order);
    Places[Graph::Top].push_back({Top, 1});
    for (Index Node : Order)
      spread(Node);
  }

private:
  struct Place {
    Index Context;
    double Weight;
  };

  static std::vector<double> weightsOf(ArrayRef<Place> Some) {
    std::vector<double> Weights;
    for (const Place &P : Some)
      Weights.push_back(P.Weight);
    return Weights;
  }

  /// Afterwards, a node's Calls are only those that no arc carries.
  void addUnexplainedCalls() {
    for (const Graph::Arc &A : G.Arcs)
      G.Nodes[A.To].Calls -= std::min(A.Count, G.Nodes[A.To].Calls);
    if (!To.Out.HasArcCounts)
      return;
    for (auto [I, N] : enumerate(G.Nodes))
      if (uint64_t Calls = std::exchange(N.Calls, 0))
        G.Arcs.push_back({Graph::Top, static_cast<Index>(I), Calls,
                          static_cast<double>(Calls)});
  }

  std::vector<Index> callersFirst() const {
    std::vector<Index> NumCallers(G.Nodes.size()), Order{Graph::Top};
    for (auto [I, A] : enumerate(G.Arcs))
      NumCallers[A.To] += IsForward[I];
    for (size_t Next = 0; Next != Order.size(); ++Next)
      for (Index Arc : Leaving[Order[Next]])
        if (IsForward[Arc] && !--NumCallers[G.Arcs[Arc].To])
          Order.push_back(G.Arcs[Arc].To);
    return Order;
  }

  void allotContexts(ArrayRef<Index> Order) {
    std::vector<double> Incoming(G.Nodes.size()), Totals(G.Nodes.size());
    std::vector<double> Costs(G.Arcs.size());
    for (auto [I, A] : enumerate(G.Arcs))
      Incoming[A.To] += IsForward[I] ? A.Weight : 0;
    for (Index Node : reverse(Order)) {
      Totals[Node] = sizeOf(G.Nodes[Node].Self);
      for (Index Arc : Leaving[Node])
        if (const Graph::Arc &A = G.Arcs[Arc]; IsForward[Arc] && A.Weight > 0)
          Totals[Node] += Costs[Arc] = Totals[A.To] * A.Weight / Incoming[A.To];
    }
    uint64_t Half = std::min(SpareForEachArc * G.Arcs.size(), MostSpare) / 2;
    Allotted = apportion(Half, Costs);
    for (uint64_t &Count : Allotted)
      Count += 1 + Half / G.Arcs.size();
  }

  void spread(Index Node) {
    std::vector<Place> Own = std::move(Places[Node]);
    sort(Own, [](const Place &A, const Place &B) {
      return std::tie(B.Weight, A.Context) < std::tie(A.Weight, B.Context);
    });
    const Graph::Node &N = G.Nodes[Node];
    std::vector<double> Weights = weightsOf(Own);
    Values Self = N.Self;
    Self.at(metric::Calls) = N.Calls;
    for (MetricId Of = 0; Of != Self.size(); ++Of)
      for (auto [P, Part] : zip_equal(Own, apportion(Self.raw(Of), Weights)))
        To.add(P.Context, {{Of, Part}});

    for (Index Arc : Leaving[Node]) {
      ArrayRef<Place> Heaviest = ArrayRef(Own).take_front(Allotted[Arc]);
      if (IsForward[Arc])
        descend(G.Arcs[Arc], Heaviest);
      else
        recur(G.Arcs[Arc], Own, Heaviest.size());
    }
  }

  Index addContext(Index Parent, const Graph::Arc &A, uint64_t Calls) {
    Index New = To.addContext(Parent, G.Nodes[A.To].Function, A.Site);
    To.add(New, {{metric::Calls, Calls}});
    return New;
  }

  void descend(const Graph::Arc &A, ArrayRef<Place> Callers) {
    std::vector<Place> Made;
    double Sum = 0;
    for (auto [Caller, Calls] :
         zip_equal(Callers, apportion(A.Count, weightsOf(Callers))))
      if (Calls || !A.Count) {
        Made.push_back({addContext(Caller.Context, A, Calls), Caller.Weight});
        Sum += Caller.Weight;
      }
    for (const Place &P : Made)
      Places[A.To].push_back(
          {P.Context, Sum > 0 ? A.Weight * (P.Weight / Sum)
                              : A.Weight / static_cast<double>(Made.size())});
  }

  Index findAncestor(Index Context, Index Function) {
    for (; Context != Top && ++Steps < MostSteps;
         Context = To.Out.Contexts[Context].Parent)
      if (To.Out.Contexts[Context].Function == Function)
        return Context;
    return None;
  }

  void recur(const Graph::Arc &A, ArrayRef<Place> Callers, size_t Most) {
    std::vector<profile::Call> Backs;
    std::vector<double> Weights;
    for (const Place &P : Callers) {
      Index Ancestor = findAncestor(P.Context, G.Nodes[A.To].Function);
      if (Ancestor != None) {
        Backs.push_back({P.Context, Ancestor, A.Site});
        Weights.push_back(P.Weight);
      }
      if (Backs.size() == Most || Steps >= MostSteps)
        break;
    }
    // The callee's cost is all elsewhere, but its calls have to be kept.
    if (Backs.empty())
      addContext(Callers.front().Context, A, A.Count);
    for (auto [Back, Calls] : zip_equal(Backs, apportion(A.Count, Weights)))
      if (Calls || !A.Count)
        To.addRecursion({Back.From, Back.To, Back.Site, Calls});
  }

  Graph &G;
  Draft &To;
  Index Top;
  std::vector<bool> IsForward;
  std::vector<std::vector<Index>> Leaving;
  /// For each arc, the most contexts that it may be dealt out to.
  std::vector<uint64_t> Allotted;
  std::vector<std::vector<Place>> Places;
  uint64_t Steps = 0;
};

} // namespace

void unfold(Graph G, Index Top, Draft &To) {
  To.Out.HasEstimatedPaths |= !G.Arcs.empty();
  Unfolder(G, Top, To).run();
}

} // namespace footfall::imports
