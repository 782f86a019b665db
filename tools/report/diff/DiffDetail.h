// The parts of a comparison that look inside a function.

#ifndef FOOTFALL_REPORT_DIFF_DIFFDETAIL_H
#define FOOTFALL_REPORT_DIFF_DIFFDETAIL_H

#include "report/diff/Diff.h"

namespace footfall::report {

/// For each of \p Ids: why it changed, along which path, and on which lines.
void printExplanations(DiffWriter &To, const DiffReport &Report,
                       llvm::ArrayRef<profile::Index> Ids);

/// The lines of \p Ids that changed most.
void printChangedLines(DiffWriter &To, const DiffReport &Report,
                       llvm::ArrayRef<profile::Index> Ids);

} // namespace footfall::report

#endif
