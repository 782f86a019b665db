// How the changes in a comparison are written.

#ifndef FOOTFALL_REPORT_DIFF_DIFFFIGURES_H
#define FOOTFALL_REPORT_DIFF_DIFFFIGURES_H

#include "analysis/diff/DiffGate.h"
#include "report/format/Summary.h"

namespace footfall::report {

using analysis::Change;
using analysis::Diff;
using analysis::Mark;
using analysis::Side;

/// "-", "+", "!", "~", or nothing.
llvm::StringRef signOf(Mark M);
/// For JSON.
llvm::StringRef wordFor(Mark M);
llvm::StringRef wordFor(analysis::Verdict Is);
Mark markOf(const Change &C);
Ink inkFor(Mark M, const Change &C);

/// "+1,200", "-3.10 ms" or "0".
std::string formatDelta(const Metric &Of, double Delta);
/// The same with its unit: "+1,200 cycles".
std::string describeDelta(const Metric &Of, double Delta);
/// "1.052x", or "-" if there was nothing before.
std::string formatRatio(const Change &C);
/// "+5.2%", with as many decimals as it takes not to look like zero.
std::string formatGrowth(double Old, double New);
/// "10 -> 20", or only "10" if it did not change.
std::string formatCounts(analysis::Sides<uint64_t> Counts);

/// Old, new, delta and ratio.
std::vector<std::string> formatChange(const Metric &Of, const Change &C);

} // namespace footfall::report

#endif
