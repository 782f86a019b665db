// Who called whom, how often, and at what cost.

#ifndef FOOTFALL_ANALYSIS_GRAPH_CALLGRAPH_H
#define FOOTFALL_ANALYSIS_GRAPH_CALLGRAPH_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct Arc {
  /// The caller is None for a thread's start, a signal or a fiber's start.
  Index Caller, Callee;
  profile::Position Site;
  /// Of the callee and below, but its calls are the arc's own. A call that
  /// re-enters a function has no cost, which is already in the outer call.
  Values Total;
  bool ReentersCallee = false;

  uint64_t calls() const { return Total[metric::Calls]; }
  Figures figures() const { return {{{metric::Calls, calls()}}, Total}; }
  Owner owner() const { return {Callee, Owner::Arc}; }
  Rank rank(MetricId By) const {
    return rankOf(figures(), {By, Extent::Total});
  }
};

enum class Detail : uint8_t { ByFunction, BySite };

/// Fewer arcs take less work. None stands for any.
struct ArcScope {
  /// At either end.
  Index Function = None;
  /// Of the site.
  Index File = None;

  bool has(Index Caller, Index Callee, profile::Position Site) const {
    return (Function == None || Caller == Function || Callee == Function) &&
           (File == None || Site.File == File);
  }
};

/// Sorted by caller, callee and site.
std::vector<Arc> buildCallGraph(const Profile &P, Detail Level,
                                ArcScope Scope = {});

/// What the arcs at one end of a function are shares of: its total, unless they
/// add up to more, as those into one of gprof's cycles do.
uint64_t wholeOfArcs(const Figures &Function, llvm::ArrayRef<Arc> Arcs,
                     MetricId Of);

/// The values that \p Context gives the arc that made it.
Values costOfCall(const Profile &P, Index Context);

} // namespace footfall::analysis

#endif
