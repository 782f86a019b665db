// Tells which figures of the contexts an imported file has better ones for.

#ifndef FOOTFALL_ANALYSIS_TOTALS_STATED_H
#define FOOTFALL_ANALYSIS_TOTALS_STATED_H

#include "analysis/totals/Flat.h"

#include "llvm/ADT/DenseSet.h"

namespace footfall::analysis {

class StatedTotals {
public:
  explicit StatedTotals(const Profile &P) {
    for (const profile::StatedTotal &S : P.Stated)
      Known.insert({S.Thread, S.Caller, S.Callee});
  }

  /// Whether its function's total is stated.
  bool hasFunctionOf(const profile::Context &C) const {
    return Known.contains({C.Thread, None, C.Function});
  }
  /// Whether the total of the arc that leads to it is.
  bool hasArcTo(const profile::Context &C, Index Caller) const {
    return Caller != None && Known.contains({C.Thread, Caller, C.Function});
  }

private:
  llvm::DenseSet<std::tuple<Index, Index, Index>> Known;
};

} // namespace footfall::analysis

#endif
