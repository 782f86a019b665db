// The call trees of two profiles, laid over each other.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFTREE_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFTREE_H

#include "analysis/diff/Diff.h"

namespace footfall::analysis {

/// One path of functions, with threads and call sites added together.
struct DiffNode : Tallies {
  /// An id in the Diff.
  Index Function = None;
  Index Parent = None, FirstChild = None, NextSibling = None;
  bool IsCoarse = false;
};

struct DiffTree {
  /// The first is the root, which has no function. Parents come first.
  std::vector<DiffNode> Nodes;
  /// By context: its node, or None if it was left out.
  Sides<std::vector<Index>> NodeOf;

  /// Best first.
  std::vector<Index> childrenOf(const Diff &D, Index Node, DiffOrder By) const;
  /// The nodes from the top down to \p Node, without the root.
  std::vector<Index> pathTo(Index Node) const;
};

/// If \p Wanted has ids, it has only the paths that lead to those functions.
DiffTree compareTrees(const Diff &D, llvm::ArrayRef<Index> Wanted = {});

/// Where a function changed.
struct ChangedPaths {
  /// The node at which its own cost, or else its calls, changed most.
  Index Most = None;
  /// How many of its nodes changed.
  uint32_t Count = 0;
};

/// By id.
std::vector<ChangedPaths> findChangedPaths(const Diff &D, const DiffTree &Tree);

/// Follows a change in the calls of \p Node up the path, for as long as the
/// caller's changed the same way. None if its calls did not change.
Index findOriginOfCalls(const DiffTree &Tree, Index Node);

} // namespace footfall::analysis

#endif
