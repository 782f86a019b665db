// Turns the counts of a function's edges into counts of its source lines.

#ifndef FOOTFALL_PROFILE_LINECOUNTS_H
#define FOOTFALL_PROFILE_LINECOUNTS_H

#include "trace/UnitInfo.h"

namespace footfall::profile {

struct LineCount {
  trace::Location Where;
  uint64_t Count = 0, Cycles = 0;
  bool IsPartial = false;
};

/// One for each location that has code, and for the function's first line.
std::vector<LineCount> countLines(const trace::FunctionInfo &F,
                                  llvm::ArrayRef<uint64_t> EdgeCounts);

} // namespace footfall::profile

#endif
