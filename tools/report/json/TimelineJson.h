// The parts of the report for scripts that come from a timeline.

#ifndef FOOTFALL_REPORT_JSON_TIMELINEJSON_H
#define FOOTFALL_REPORT_JSON_TIMELINEJSON_H

#include "analysis/timeline/Durations.h"

#include "llvm/Support/JSON.h"

namespace footfall::report {

/// Null for a set that has no timeline.
llvm::json::Value timelineJson(const profile::Set &S,
                               const analysis::SetEvents &Sum);

/// \p Ids has each function's id, or None.
llvm::json::Value durationsJson(const profile::Profile &P,
                                const analysis::FunctionDurations &Own,
                                llvm::ArrayRef<profile::Index> Ids);

} // namespace footfall::report

#endif
