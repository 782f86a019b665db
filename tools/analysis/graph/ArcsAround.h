// One function's part of the call graph, for a tenth of the cost of the whole.

#ifndef FOOTFALL_ANALYSIS_GRAPH_ARCSAROUND_H
#define FOOTFALL_ANALYSIS_GRAPH_ARCSAROUND_H

#include "analysis/graph/CallGraph.h"

namespace footfall::analysis {

/// The arcs by site that start or end at \p Function, as buildCallGraph has
/// them.
std::vector<Arc> findArcsAround(const Profile &P, Index Function);

} // namespace footfall::analysis

#endif
