// speedscope's own format.

#ifndef FOOTFALL_EXPORT_SPEEDSCOPE_H
#define FOOTFALL_EXPORT_SPEEDSCOPE_H

#include "export/Parts.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

/// Each part is one of the file's profiles.
void writeSpeedscope(llvm::raw_ostream &Out, const profile::Profile &P,
                     profile::MetricId Of, Split By);

} // namespace footfall::exports

#endif
