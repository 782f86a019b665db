// Who called whom, how often, and at what cost.

#ifndef FOOTFALL_ANALYSIS_GRAPH_CALLGRAPH_H
#define FOOTFALL_ANALYSIS_GRAPH_CALLGRAPH_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct Arc {
  /// The caller is None for a thread's start, a signal or a fiber's start.
  Index Caller, Callee;
  profile::Position Site;
  uint64_t Calls = 0;
  /// Of the callee and below. A call that re-enters a function has none: its
  /// cost is already in the outer call.
  Cost Total;
  bool ReentersCallee = false;
};

enum class Detail : uint8_t { ByFunction, BySite };

/// Sorted by caller, callee and site.
std::vector<Arc> buildCallGraph(const Profile &P, Detail Level);
/// Only those by site whose site is in \p File, for much less work.
std::vector<Arc> findArcsInFile(const Profile &P, Index File);

} // namespace footfall::analysis

#endif
