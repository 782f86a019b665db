// The top-down tree, grown on demand. It has buildTree's figures, for a reader
// that looks at a few hundred of a million nodes.

#ifndef FOOTFALL_ANALYSIS_TREE_CALLEETREE_H
#define FOOTFALL_ANALYSIS_TREE_CALLEETREE_H

#include "analysis/tree/Tree.h"

namespace footfall::analysis {

class CalleeTree {
public:
  explicit CalleeTree(const Profile &P);

  /// Node 0 is the root, which has no function. References do not outlast the
  /// next expand.
  const TreeNode &operator[](Index Node) const { return Nodes[Node]; }

  /// Its own calls, and all that were made within them.
  uint64_t callsWithin(Index Node) const { return Extras[Node].CallsWithin; }
  bool hasCallees(Index Node) const {
    return !Nodes[Node].Children.empty() || !Extras[Node].Parents.empty();
  }
  /// Fills in the node's Children, in no order, if that has not been done.
  void expand(Index Node);

private:
  struct Extra {
    uint64_t CallsWithin = 0;
    /// Until it is expanded: those of its contexts that have children.
    std::vector<Index> Parents;
  };

  void add(Index Node, Index Context);

  const Profile &P;
  std::vector<TreeNode> Nodes;
  std::vector<Extra> Extras;
  /// By context.
  std::vector<uint64_t> CallsBefore;
  std::vector<bool> IsReentered;
  /// By function: its node among the children being made.
  std::vector<Index> ChildOf;
};

} // namespace footfall::analysis

#endif
