// What the gate found, in words.

#ifndef FOOTFALL_REPORT_DIFF_DIFFVERDICTS_H
#define FOOTFALL_REPORT_DIFF_DIFFVERDICTS_H

#include "report/diff/Diff.h"
#include "report/diff/DiffWriter.h"

namespace footfall::report {

/// The report has a gate. Failures come last, where a log ends.
void printGate(DiffWriter &To, const DiffReport &Report, bool ShowsPasses);

} // namespace footfall::report

#endif
