// The bottom-up tree: each function, with its callers below it. Whole, it can
// be as large as all stacks laid end to end, so it grows on demand.

#ifndef FOOTFALL_ANALYSIS_TREE_CALLERTREE_H
#define FOOTFALL_ANALYSIS_TREE_CALLERTREE_H

#include "analysis/tree/Tree.h"

namespace footfall::analysis {

/// A node's figures are those of the function at the top of its branch, when
/// called through the functions between. Its children add up to it, but for
/// what a thread's first function has.
class CallerTree {
public:
  CallerTree(const Profile &P, Order By);

  /// Node 0 is the root, which has no function. References do not outlast the
  /// next expand.
  const TreeNode &operator[](Index Node) const { return Nodes[Node]; }
  size_t size() const { return Nodes.size(); }

  bool hasCallers(Index Node) const;
  /// Fills in the node's Children, if that has not been done.
  void expand(Index Node);

private:
  /// One context of the top function, and the context that its walk up the
  /// stack has got to.
  struct Walk {
    Index Start, At;
  };

  void addWalk(Index Parent, Walk W);
  void finishChildren(Index Parent);

  const Profile &P;
  Order By;
  std::vector<TreeNode> Nodes;
  /// For each node that has not been expanded, its walks that can go on.
  std::vector<std::vector<Walk>> Walks;
  /// By context: whether its function is also further up the stack.
  std::vector<bool> IsInner;
  /// By function: its node among the children being made.
  std::vector<Index> ChildOf;
};

} // namespace footfall::analysis

#endif
