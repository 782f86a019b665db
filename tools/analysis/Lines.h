// Figures for each source line, over all the copies of its code.

#ifndef FOOTFALL_ANALYSIS_LINES_H
#define FOOTFALL_ANALYSIS_LINES_H

#include "analysis/Flat.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace footfall::analysis {

struct LineFigures {
  uint64_t Count = 0, Cycles = 0;
  /// It ran, but no copy of it ran all of its code.
  bool IsPartial = false;
};

using LineMap = std::map<profile::Position, LineFigures>;

LineMap sumLines(const Profile &P,
                 llvm::function_ref<bool(const profile::Line &)> Wanted);

} // namespace footfall::analysis

#endif
