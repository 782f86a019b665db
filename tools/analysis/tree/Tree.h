// The top-down call tree, with threads and call sites added together.

#ifndef FOOTFALL_ANALYSIS_TREE_TREE_H
#define FOOTFALL_ANALYSIS_TREE_TREE_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct TreeNode : Figures {
  Index Function = None, Parent = None;
  /// Best first.
  std::vector<Index> Children;
  /// Its calls include those that recursion folded back to it.
  bool IsRecursive = false;
  bool IsCoarse = false;
};

/// The first node is the root, which has no function. Parents come first.
std::vector<TreeNode> buildTree(const Profile &P, Order By);

void sortChildren(llvm::MutableArrayRef<TreeNode> Nodes, Index Parent,
                  Order By);

/// For each node, whether it or one below it is of a listed function.
std::vector<bool> findListedPaths(const Profile &P,
                                  llvm::ArrayRef<TreeNode> Nodes);

} // namespace footfall::analysis

#endif
