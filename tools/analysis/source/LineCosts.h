// All that is known of each source line: its own code, and what it calls.

#ifndef FOOTFALL_ANALYSIS_SOURCE_LINECOSTS_H
#define FOOTFALL_ANALYSIS_SOURCE_LINECOSTS_H

#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"

namespace footfall::analysis {

struct CallsFromLine {
  Index Callee;
  uint64_t Calls = 0;
  /// As for an Arc.
  Cost Total;
};

struct LineCost : LineFigures {
  /// False if only calls are known, as at function granularity.
  bool HasCode = false;
  /// Costliest first.
  std::vector<CallsFromLine> Callees;
  /// Their sums.
  uint64_t Calls = 0;
  Cost InCalls;
  /// The functions that start here.
  std::vector<Index> Starts;

  /// With the code that it inlines and calls.
  uint64_t totalCycles() const {
    return Cycles + InlinedCycles + InCalls.cycles();
  }
};

using LineCosts = std::map<profile::Position, LineCost>;

/// \p Arcs are by site, and include all in the scope. \p Wanted, if given,
/// narrows the scope. It gets the function whose code a line is in, the name
/// that it was inlined from or None, and where it is.
LineCosts costLines(
    const Profile &P, llvm::ArrayRef<Arc> Arcs, LineScope Scope,
    llvm::function_ref<bool(Index, Index, profile::Position)> Wanted = {});

} // namespace footfall::analysis

#endif
