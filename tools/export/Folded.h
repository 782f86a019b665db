// Folded stacks, which flamegraph.pl and its successors read.

#ifndef FOOTFALL_EXPORT_FOLDED_H
#define FOOTFALL_EXPORT_FOLDED_H

#include "export/Parts.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// Each stack starts with its part's name, if it has one.
void writeFolded(llvm::raw_ostream &Out, const profile::Profile &P,
                 profile::MetricId Of, Split By);

} // namespace footfall::exports

#endif
