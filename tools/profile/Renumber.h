// Gives a profile's functions or metrics other indices, so that two profiles
// can share them, or several functions become one.

#ifndef FOOTFALL_PROFILE_RENUMBER_H
#define FOOTFALL_PROFILE_RENUMBER_H

#include "profile/Profile.h"

namespace footfall::profile {

/// \p Ids has each function's new index. It leaves P.Functions to the caller.
void renumberFunctions(Profile &P, llvm::ArrayRef<Index> Ids);

/// Afterwards each metric has the same index in both. It is present only where
/// it was, and those of \p First stay where they are.
void shareMetrics(Profile &First, Profile &Second);

} // namespace footfall::profile

#endif
