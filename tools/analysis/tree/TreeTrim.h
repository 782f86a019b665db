// Chooses the part of a tree to show.

#ifndef FOOTFALL_ANALYSIS_TREE_TREETRIM_H
#define FOOTFALL_ANALYSIS_TREE_TREETRIM_H

#include "analysis/tree/Tree.h"

namespace footfall::analysis {

struct TrimmedTree {
  /// As from buildTree.
  std::vector<TreeNode> Nodes;
  /// By node. A node is cut if it has children that are not shown.
  std::vector<bool> IsShown, IsCut;
};

/// Keeps the best \p Limit nodes wherever they are, so that the hot paths show
/// to their ends. Only paths to listed functions are kept.
TrimmedTree trimTopDown(const Profile &P, Order By, size_t Limit);

/// Whole, a bottom-up tree can outgrow any memory, so no limit is above this.
constexpr size_t MostCallerNodes = 2000000;

/// Favours the nearer callers: a function's one chain of callers has all of its
/// cost at every level, and would otherwise take every row.
TrimmedTree trimBottomUp(const Profile &P, Order By, size_t Limit);

} // namespace footfall::analysis

#endif
