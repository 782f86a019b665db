// lcov's tracefile, which genhtml and coverage services read.

#ifndef FOOTFALL_EXPORT_LCOV_H
#define FOOTFALL_EXPORT_LCOV_H

#include "profile/Profile.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// \p Lines are all of the profile's.
void writeLcov(llvm::raw_ostream &Out, const profile::Profile &P,
               llvm::ArrayRef<profile::Line> Lines);

} // namespace footfall::exports

#endif
