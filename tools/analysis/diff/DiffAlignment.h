// Pairs the lines of two versions of one function. Often only the new source
// still exists, so it has to work from the figures alone.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFALIGNMENT_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFALIGNMENT_H

#include "analysis/diff/Matching.h"

namespace footfall::analysis {

/// What a line can be recognised by.
struct LineSketch {
  uint32_t Line = 0;
  uint64_t Count = 0, Cycles = 0;
  /// Hashes. Zero if it called nothing, or if the source is not there.
  uint64_t Callees = 0, Text = 0;
};

/// Whether one pass through each costs the same, to within \p Tolerance. False
/// if either never ran.
bool costsTheSame(const LineSketch &A, const LineSketch &B, double Tolerance);

/// Each side is in order of line, without repeats. \p Shift is how far the code
/// is thought to have moved down. Gives every index once, in order, beside its
/// partner or None.
std::vector<Sides<Index>> alignLines(Sides<llvm::ArrayRef<LineSketch>> Lines,
                                     int64_t Shift);

} // namespace footfall::analysis

#endif
