// Whether two profiles are of builds whose counts can be compared.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFBUILDS_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFBUILDS_H

#include "analysis/diff/Diff.h"

namespace footfall::analysis {

struct BuildChange {
  /// "compilers", "flags" or "kinds of probes".
  llvm::StringRef What;
  Sides<std::string> Each;
  /// The costliest that it applies to.
  Index Function;
};

/// Nothing unless both sides state how a function that ran was built, and a way
/// of building it is one side's alone.
std::optional<BuildChange> findBuildChange(const Diff &D);

/// Those that ran on both sides, but whose calls, or cycles, only \p S counted.
std::vector<Index> probedOnlyIn(const Diff &D, Side S, MetricId Of);

/// Where both have probes: whether they share no source file, and no function
/// of the user's but main. Otherwise, whether nearly all that ran on either
/// side is its own.
bool areOfDifferentPrograms(const Diff &D);

} // namespace footfall::analysis

#endif
