// Callgrind's format, which KCachegrind and callgrind_annotate read.

#ifndef FOOTFALL_EXPORT_CALLGRIND_H
#define FOOTFALL_EXPORT_CALLGRIND_H

#include "profile/Profile.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// Every metric but calls is an event, and \p First is the first.
void writeCallgrind(llvm::raw_ostream &Out, const profile::Profile &P,
                    profile::MetricId First);

} // namespace footfall::exports

#endif
