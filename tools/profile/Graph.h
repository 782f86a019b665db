// A call graph, and the estimating of a tree from it. It is for imported
// formats that know each function's callers but not its paths, and for coarse
// nodes.

#ifndef FOOTFALL_PROFILE_GRAPH_H
#define FOOTFALL_PROFILE_GRAPH_H

#include "profile/Profile.h"

namespace footfall::profile {

struct Graph {
  /// A context that is known to be one of a node's.
  struct Sighting {
    Index Context;
    /// The samples in it, and with those below it.
    double Self = 0, Total = 0;
  };

  /// A function, or the part of its work that the file keeps apart.
  struct Node {
    Index Function = None;
    Values Self;
    /// It is taken to be no less than the counts of the arcs into it.
    uint64_t Calls = 0;
    std::vector<Sighting> Sightings;
  };

  struct Arc {
    Index From, To;
    uint64_t Count = 0;
    /// The arcs into a node share its cost in this proportion.
    double Weight = 0;
    Position Site;
    Index InlinedSite = None;
    /// For an arc from the top: its caller, if that is not the top's context.
    Index Caller = None;
  };

  /// The node that stands for whatever lies outside the graph.
  static constexpr Index Top = 0;

  std::vector<Node> Nodes = std::vector<Node>(1);
  std::vector<Arc> Arcs;

  Index add(const Node &New) {
    Nodes.push_back(New);
    return Nodes.size() - 1;
  }
};

/// Gives each node a number, which the nodes of a cycle share. A callee's is no
/// higher than its caller's.
std::vector<Index> findComponents(const Graph &G);

/// Says of each arc whether it is in a subgraph that has no cycle, and in which
/// every node is reached from the top. Adds arcs from the top if it has to.
std::vector<bool> breakCycles(Graph &G);

/// Splits \p Amount into whole parts that add up to it. The first parts are
/// rounded up first. Weights that are all zero count as equal.
std::vector<uint64_t> apportion(uint64_t Amount,
                                llvm::ArrayRef<double> Weights);

/// Makes a tree from a graph. Each function's calls and own cost, and each
/// arc's count, stay exact. A subclass makes the contexts.
class Unfolder {
public:
  virtual ~Unfolder() = default;

  /// The tree hangs from \p Top. Its contexts are those from \p First on.
  void unfold(Graph &G, const std::vector<Context> &Contexts, Index Top,
              Index First);

  /// The context to which \p Calls of an arc's calls lead from \p Parent.
  virtual Index descend(Index Parent, const Graph::Arc &A, uint64_t Calls) = 0;
  /// Calls that lead back up the tree.
  virtual void recur(const Call &Back) = 0;
  /// Divides a node's own cost among its contexts, which are heaviest first.
  virtual void deal(Index Node, llvm::ArrayRef<Index> Contexts,
                    llvm::ArrayRef<double> Weights) = 0;
};

} // namespace footfall::profile

#endif
