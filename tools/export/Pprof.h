// profile.proto, which pprof and continuous profilers read.

#ifndef FOOTFALL_EXPORT_PPROF_H
#define FOOTFALL_EXPORT_PPROF_H

#include "profile/Profile.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// It has every metric. \p Default is the one that a reader shows first.
void writePprof(llvm::raw_ostream &Out, const profile::Profile &P,
                profile::MetricId Default);

} // namespace footfall::exports

#endif
