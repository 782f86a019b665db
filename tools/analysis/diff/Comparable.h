// One profile, or two that are ready to be compared, as they were read.

#ifndef FOOTFALL_ANALYSIS_DIFF_COMPARABLE_H
#define FOOTFALL_ANALYSIS_DIFF_COMPARABLE_H

#include "analysis/diff/Unify.h"
#include "analysis/filter/Filter.h"

namespace footfall::analysis {

struct Comparable {
  std::optional<Profile> Old;
  Profile New;
  /// As from unify.
  CommonIds Files;
  /// Those that have been applied already.
  Filters Applied;

  Profiles both() const { return {Old ? &*Old : nullptr, &New}; }

  llvm::Error filter(const Filters &Wanted, bool AreUnified = true) {
    Applied = Wanted;
    if (!wouldChange(New, Wanted) && !(Old && wouldChange(*Old, Wanted)))
      return llvm::Error::success();
    llvm::Expected<Sides<Profile>> Left =
        applyFilters(both(), Wanted, AreUnified);
    if (!Left)
      return Left.takeError();
    New = std::move(Left->New);
    if (Old)
      Old = std::move(Left->Old);
    return llvm::Error::success();
  }
};

} // namespace footfall::analysis

#endif
