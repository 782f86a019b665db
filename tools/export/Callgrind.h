// Callgrind's format, which KCachegrind and callgrind_annotate read.

#ifndef FOOTFALL_EXPORT_CALLGRIND_H
#define FOOTFALL_EXPORT_CALLGRIND_H

#include "analysis/totals/Figure.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// Every figure but calls is an event, and \p First is the first.
void writeCallgrind(llvm::raw_ostream &Out, const profile::Profile &P,
                    analysis::Figure First);

} // namespace footfall::exports

#endif
