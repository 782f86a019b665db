// The report for scripts. docs/json.md lists its fields.

#ifndef FOOTFALL_REPORT_JSON_H
#define FOOTFALL_REPORT_JSON_H

#include "analysis/Durations.h"

#include "llvm/Support/JSON.h"

namespace footfall::report {

constexpr int JsonSchema = 1;

/// Mends \p Text if it is not UTF-8, and otherwise refers to it.
llvm::json::Value jsonText(llvm::StringRef Text);

/// \p Lengths is null if they were not measured.
void printJson(llvm::raw_ostream &Out, const profile::Profile &P,
               analysis::Order By, bool WithTree,
               const analysis::Durations *Lengths = nullptr);

} // namespace footfall::report

#endif
