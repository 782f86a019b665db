// Where in the call tree two profiles differ.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFPATHS_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFPATHS_H

#include "analysis/diff/Diff.h"

namespace footfall::analysis {

/// Where a function changed.
struct ChangedPaths {
  /// The node at which its own cost, or else its calls, changed most.
  Index Most = None;
  /// How many of its nodes changed.
  uint32_t Count = 0;
};

/// By function, but only for those in \p Wanted. \p Tree is top down.
std::vector<ChangedPaths> findChangedPaths(const Diff &D, CallTree &Tree,
                                           llvm::ArrayRef<Index> Wanted);

/// Follows a change in the calls of \p Node up the path, for as long as the
/// caller's changed the same way. None if its calls did not change.
Index findOriginOfCalls(const CallTree &Tree, Index Node);

/// For each node, whether it is among the \p Limit that lead to the greatest
/// changes.
std::vector<bool> chooseChangedNodes(const Diff &D, CallTree &Tree,
                                     DiffOrder Order, size_t Limit,
                                     bool TakesUnchanged);

} // namespace footfall::analysis

#endif
