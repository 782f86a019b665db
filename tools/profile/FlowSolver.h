// Recovers the count of every edge in a flow graph from the few that were
// measured.

#ifndef FOOTFALL_PROFILE_FLOWSOLVER_H
#define FOOTFALL_PROFILE_FLOWSOLVER_H

#include "trace/UnitInfo.h"

#include <optional>

namespace footfall::profile {

/// Counts wrap round, and read as signed: a call that returned twice, or in a
/// later set than it began in, has a negative flow to the outside.
class FlowSolver {
public:
  /// Nothing if the measured edges do not determine the others.
  static std::optional<FlowSolver> create(llvm::ArrayRef<trace::Edge> Edges);

  /// \p Counts has one entry for each edge. Fills in the derived ones.
  void solve(llvm::MutableArrayRef<uint64_t> Counts) const;

  /// Takes the cost of each edge. Returns for each measured edge what one pass
  /// through it adds to the total, so a total needs no solving.
  std::vector<uint64_t> weigh(llvm::ArrayRef<uint64_t> Costs) const;

private:
  /// Count[To] += Count[From], or -= if Negate. In order, they solve the graph.
  struct Step {
    uint32_t To, From;
    bool Negate;
  };
  std::vector<Step> Steps;
  std::vector<uint32_t> Derived;
};

} // namespace footfall::profile

#endif
