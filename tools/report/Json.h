// The report for scripts. docs/json.md lists its fields.

#ifndef FOOTFALL_REPORT_JSON_H
#define FOOTFALL_REPORT_JSON_H

#include "analysis/Flat.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::report {

void printJson(llvm::raw_ostream &Out, const profile::Profile &P,
               analysis::Order By, bool WithTree);

} // namespace footfall::report

#endif
