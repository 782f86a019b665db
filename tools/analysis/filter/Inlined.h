// Gives each inlined function contexts of its own, as if it had been called.

#ifndef FOOTFALL_ANALYSIS_FILTER_INLINED_H
#define FOOTFALL_ANALYSIS_FILTER_INLINED_H

#include "analysis/totals/Flat.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// \p P needs its Flows. Cycles are split exactly. Running time is split in
/// proportion to them, and calls of inlined functions are not counted.
llvm::Expected<Profile> splitInlined(const Profile &P);

} // namespace footfall::analysis

#endif
