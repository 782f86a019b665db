// The part of a call graph that is small enough to draw.

#ifndef FOOTFALL_ANALYSIS_GRAPH_GRAPHTRIM_H
#define FOOTFALL_ANALYSIS_GRAPH_GRAPHTRIM_H

#include "analysis/graph/CallGraph.h"

namespace footfall::analysis {

constexpr size_t DefaultCostliest = 20;

struct DrawnArc : Arc {
  /// If not zero, it stands for a path through this many functions that are not
  /// drawn, and has the figures of that path's lightest arc.
  uint32_t NumSkipped = 0;
  /// The ends of the arc whose figures it has.
  std::pair<Index, Index> FiguresOf{Caller, Callee};
};

struct TrimmedGraph {
  /// By self cost, the greatest first.
  std::vector<Index> Functions;
  /// Each joins two of those. Sorted by caller and callee.
  std::vector<DrawnArc> Arcs;
  /// Of the whole graph: the functions that ran, and the arcs between them.
  size_t AllFunctions = 0, AllArcs = 0;
  /// The self cost of all functions, and of those that were dropped.
  uint64_t Whole = 0, Dropped = 0;
};

/// Keeps the \p NumCostliest functions with the most self cost, the heaviest
/// path to each, and the heavier arcs among all of those: at most three times
/// as many functions, and five times as many arcs. Zero keeps everything.
/// \p Arcs are by function.
TrimmedGraph trimGraph(const Profile &P, const Flat &Figures,
                       llvm::ArrayRef<Arc> Arcs, MetricId By,
                       size_t NumCostliest = DefaultCostliest);

} // namespace footfall::analysis

#endif
