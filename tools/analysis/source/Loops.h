// The loops that ran, and what they cost in counted cycles.

#ifndef FOOTFALL_ANALYSIS_SOURCE_LOOPS_H
#define FOOTFALL_ANALYSIS_SOURCE_LOOPS_H

#include "analysis/totals/Figures.h"
#include "trace/UnitInfo.h"

namespace footfall::analysis {

/// Of all the copies that one function has of a loop.
struct LoopFigures {
  Index Function;
  /// The user's line, if the loop is the C++ library's.
  profile::Position Where;
  /// Where the compiler says how it unrolled the loop, they are the source's
  /// trips.
  uint64_t Entries = 0, Trips = 0;
  /// Of its own code; and with that of the loops in it, and of what it calls.
  uint64_t Self = 0, Total = 0;
  /// Why the copies that have most of its own cycles are not vectorised.
  std::optional<trace::Remark> Remark;
};

std::vector<LoopFigures> listLoops(const Profile &P);

} // namespace footfall::analysis

#endif
