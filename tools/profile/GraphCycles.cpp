// Chooses the arcs that count as recursion. In a real program, one rare call
// can tie hundreds of functions into a cycle. So arcs are taken heaviest first,
// and only one that would close a cycle is left out.

#include "profile/Graph.h"

#include "llvm/ADT/SCCIterator.h"

#include <queue>

using namespace llvm;

namespace {

struct Vertex {
  std::vector<const Vertex *> Callees;
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming): LLVM sets these names.
template <> struct llvm::GraphTraits<const Vertex *> {
  using NodeRef = const Vertex *;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;
  static NodeRef getEntryNode(NodeRef V) { return V; }
  static ChildIteratorType child_begin(NodeRef V) { return V->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef V) { return V->Callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace footfall::profile {
namespace {

/// After this many steps of search, the lighter arcs of cycles are left out
/// unseen.
constexpr uint64_t MostSteps = 10'000'000;

class CycleBreaker {
public:
  explicit CycleBreaker(Graph &G)
      : G(G), Components(findComponents(G)), KeptCallees(G.Nodes.size()),
        SeenBy(G.Nodes.size(), None) {}

  std::vector<bool> run() {
    addEntrances();
    IsKept.resize(G.Arcs.size());
    keepHeaviestTree();
    std::vector<std::pair<double, Index>> InCycles;
    for (auto [I, A] : enumerate(G.Arcs))
      if (Components[A.From] != Components[A.To])
        IsKept[I] = true;
      else if (!IsKept[I])
        InCycles.push_back(rank(I));
    sort(InCycles, std::greater());
    for (auto [Weight, Inverse] : InCycles)
      if (Steps < MostSteps && !closesCycle(~Inverse))
        keep(~Inverse);
    return std::move(IsKept);
  }

private:
  /// Of equal arcs, the earlier is the better.
  std::pair<double, Index> rank(Index Arc) const {
    return {G.Arcs[Arc].Weight, ~Arc};
  }

  void keep(Index Arc) {
    const Graph::Arc &A = G.Arcs[Arc];
    IsKept[Arc] = true;
    if (Components[A.From] == Components[A.To])
      KeptCallees[A.From].push_back(A.To);
  }

  void addEntrances() {
    std::vector<bool> IsEntered(G.Nodes.size());
    for (const Graph::Arc &A : G.Arcs)
      if (Components[A.From] != Components[A.To])
        IsEntered[Components[A.To]] = true;
    for (Index Node = Graph::Top + 1; Node != G.Nodes.size(); ++Node)
      if (!IsEntered[Components[Node]]) {
        IsEntered[Components[Node]] = true;
        G.Arcs.push_back({Graph::Top, Node});
      }
  }

  /// Prim's algorithm.
  void keepHeaviestTree() {
    std::vector<std::vector<Index>> Leaving(G.Nodes.size());
    for (auto [I, A] : enumerate(G.Arcs))
      Leaving[A.From].push_back(I);
    std::vector<bool> IsReached(G.Nodes.size());
    std::priority_queue<std::pair<double, Index>> Frontier;
    auto Reach = [&](Index Node) {
      IsReached[Node] = true;
      for (Index Arc : Leaving[Node])
        if (!IsReached[G.Arcs[Arc].To])
          Frontier.push(rank(Arc));
    };
    for (Reach(Graph::Top); !Frontier.empty();) {
      Index Arc = ~Frontier.top().second;
      Frontier.pop();
      if (!IsReached[G.Arcs[Arc].To]) {
        keep(Arc);
        Reach(G.Arcs[Arc].To);
      }
    }
  }

  bool closesCycle(Index Arc) {
    SmallVector<Index> Waiting{G.Arcs[Arc].To};
    while (!Waiting.empty()) {
      Index Node = Waiting.pop_back_val();
      if (Node == G.Arcs[Arc].From)
        return true;
      Steps += KeptCallees[Node].size();
      for (Index Callee : KeptCallees[Node])
        if (std::exchange(SeenBy[Callee], Arc) != Arc)
          Waiting.push_back(Callee);
    }
    return false;
  }

  Graph &G;
  std::vector<Index> Components;
  std::vector<bool> IsKept;
  /// Only those in the node's own cycle.
  std::vector<std::vector<Index>> KeptCallees;
  std::vector<Index> SeenBy;
  uint64_t Steps = 0;
};

} // namespace

std::vector<Index> findComponents(const Graph &G) {
  std::vector<Vertex> Vertices(G.Nodes.size());
  for (const Graph::Arc &A : G.Arcs)
    Vertices[A.From].Callees.push_back(&Vertices[A.To]);
  for (const Vertex &V : drop_begin(Vertices))
    Vertices[Graph::Top].Callees.push_back(&V);
  std::vector<Index> Components(G.Nodes.size());
  const Vertex *Top = &Vertices[Graph::Top];
  Index Number = 0;
  for (auto It = scc_begin(Top); !It.isAtEnd(); ++It, ++Number)
    for (const Vertex *V : *It)
      Components[V - Vertices.data()] = Number;
  return Components;
}

std::vector<bool> breakCycles(Graph &G) { return CycleBreaker(G).run(); }

} // namespace footfall::profile
