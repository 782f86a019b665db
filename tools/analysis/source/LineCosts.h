// All that is known of each source line: its own code, and what it calls.

#ifndef FOOTFALL_ANALYSIS_SOURCE_LINECOSTS_H
#define FOOTFALL_ANALYSIS_SOURCE_LINECOSTS_H

#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"

namespace footfall::analysis {

struct LineCost : LineFigures {
  /// False at function granularity, where only calls and spots are known.
  bool HasCode = false;
  /// One for each function that it called, costliest first, with no caller.
  std::vector<Arc> Callees;
  /// Their sum.
  Values InCalls;
  /// The functions that start here, and their sum.
  std::vector<Index> Starts;
  Figures Started;
  /// The functions whose code it became, the one that has most of it first.
  std::vector<Index> Hosts;

  /// Of the calls that it made.
  Figure inCalls(const Profile &P, MetricId Of) const;
  /// With the code that it inlines and calls. Of a metric that lines do not
  /// have, or of a sampled one where they have no counts, a function's first
  /// line has all of that function's.
  Figure total(const Profile &P, MetricId Of) const;
  /// The values from which that comes, for their samples.
  const Values &sampled() const {
    return Starts.empty() ? InCalls : Started.Total;
  }
};

using LineCosts = std::map<profile::Position, LineCost>;

/// \p Arcs are by site, and include all in the scope. \p Wanted, if given,
/// narrows the scope. It gets the function whose code a line is in, the name
/// that it was inlined from or None, and where it is.
LineCosts costLines(
    const Profile &P, const Flat &Functions, llvm::ArrayRef<Arc> Arcs,
    LineScope Scope,
    llvm::function_ref<bool(Index, Index, profile::Position)> Wanted = {});

/// A sentence on why some source has no figures for its own code, and what to
/// do.
std::string explainMissingLines(const Profile &P);

} // namespace footfall::analysis

#endif
