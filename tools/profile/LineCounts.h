// Turns the counts of a function's blocks into counts of its source lines.

#ifndef FOOTFALL_PROFILE_LINECOUNTS_H
#define FOOTFALL_PROFILE_LINECOUNTS_H

#include "profile/Blocks.h"

namespace footfall::profile {

struct LineCount {
  /// Zero for the function's first line, if that has no code.
  uint32_t Location = 0;
  uint64_t Count = 0, Cycles = 0, InlinedCycles = 0;
  bool IsPartial = false;
};

/// One for each location that has code, and for the function's first line.
std::vector<LineCount> countLines(const trace::FunctionInfo &F,
                                  llvm::ArrayRef<Block> Blocks,
                                  llvm::ArrayRef<Piece> LibraryWork = {});

} // namespace footfall::profile

#endif
