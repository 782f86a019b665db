// Chooses the part of a tree to show.

#ifndef FOOTFALL_ANALYSIS_TREE_TREETRIM_H
#define FOOTFALL_ANALYSIS_TREE_TREETRIM_H

#include "analysis/tree/CallTree.h"

namespace footfall::analysis {

struct TreeRow {
  Index Node;
  /// The row above it in the tree, or None.
  Index Parent;
  uint32_t Depth;
  /// It has children that are not shown.
  bool IsCut = false;
};

struct TrimmedTree {
  /// In preorder, with the best children first.
  std::vector<TreeRow> Rows;
  /// The paths, or bottom up the functions, that are not shown.
  size_t NumHidden = 0;
  Values Hidden;
};

/// Whole, a bottom-up tree can outgrow any memory, so no limit is above this.
constexpr size_t MostCallerNodes = 2000000;

/// Top down, it keeps the best \p Limit nodes wherever they are, so that the
/// hot paths show to their ends, and only paths to listed functions. Bottom up,
/// it favours the nearer callers: a function's one chain of callers has all of
/// its cost at every level, and would otherwise take every row.
TrimmedTree trimTree(CallTree &Tree, Column By, size_t Limit);

/// Down the costliest children, until a function costs more itself.
std::vector<Index> findHotPath(CallTree &Tree, MetricId By, size_t Longest);

/// The nodes that lead to the function's costliest context. Empty if it has
/// none.
std::vector<Index> findPathTo(CallTree &Tree, Index Function, MetricId By);

} // namespace footfall::analysis

#endif
