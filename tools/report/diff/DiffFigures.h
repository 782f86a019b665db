// How the changes in a comparison are written.

#ifndef FOOTFALL_REPORT_DIFF_DIFFFIGURES_H
#define FOOTFALL_REPORT_DIFF_DIFFFIGURES_H

#include "analysis/diff/Diff.h"
#include "report/format/Summary.h"

namespace footfall::report {

using analysis::Change;
using analysis::Diff;
using analysis::Figure;
using analysis::Mark;
using analysis::Side;

/// "-", "+", "!", "~", or nothing.
llvm::StringRef signOf(Mark M);
Mark markOf(const Change &C);
Ink inkFor(Mark M, const Change &C);

/// A time has three figures, and anything else is exact.
std::string formatValue(Figure F, uint64_t Value);
/// "+1,200", "-3.10 ms" or "0".
std::string formatDelta(Figure F, double Delta);
/// The same with its unit: "+1,200 cycles".
std::string describeDelta(Figure F, double Delta);
/// "1.052x", or "-" if there was nothing before.
std::string formatRatio(const Change &C);
/// "+5.2%", with as many decimals as it takes not to look like zero.
std::string formatGrowth(double Old, double New);
/// "10 -> 20", or only "10" if it did not change.
std::string formatCounts(analysis::Sides<uint64_t> Counts);

/// Old, new, delta and ratio.
std::vector<std::string> formatChange(Figure F, const Change &C);

} // namespace footfall::report

#endif
