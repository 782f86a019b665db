// A call graph, for the formats that know each function's callers but not its
// paths.

#ifndef FOOTFALL_IMPORT_GRAPH_H
#define FOOTFALL_IMPORT_GRAPH_H

#include "import/Draft.h"

namespace footfall::imports {

struct Graph {
  /// A function, or the part of its work that the file keeps apart.
  struct Node {
    Index Function = None;
    Values Self;
    /// It is taken to be no less than the counts of the arcs into it.
    uint64_t Calls = 0;
  };

  struct Arc {
    Index From, To;
    uint64_t Count = 0;
    /// The arcs into a node share its cost in this proportion.
    double Weight = 0;
    Position Site;
  };

  /// The node that stands for whatever lies outside the profile.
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

/// Makes a tree below the context \p Top. Each function's calls and own cost,
/// and each arc's count, stay exact.
void unfold(Graph G, Index Top, Draft &To);

} // namespace footfall::imports

#endif
