// Gives each inlined function contexts of its own, as if it had been called.

#ifndef FOOTFALL_ANALYSIS_FILTER_INLINED_H
#define FOOTFALL_ANALYSIS_FILTER_INLINED_H

#include "analysis/totals/Flat.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// Cycles are split exactly, for which \p P needs its Flows. Running time is
/// split by sampled addresses, or else in proportion to the cycles. Calls of
/// inlined functions are not counted.
llvm::Expected<Profile> splitInlined(const Profile &P);

} // namespace footfall::analysis

#endif
