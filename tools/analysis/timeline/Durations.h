// How long each function's calls took, from one pass over the timeline.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_DURATIONS_H
#define FOOTFALL_ANALYSIS_TIMELINE_DURATIONS_H

#include "analysis/timeline/EventTotals.h"
#include "analysis/timeline/Histogram.h"

namespace footfall::analysis {

struct SlowCall {
  static constexpr size_t MostCallers = 32;

  uint64_t DurationNs, StartNs;
  const profile::Track *In;
  /// The nearest first. None for one that the file does not name.
  std::vector<Index> Callers;
  bool HasMoreCallers;
};

struct FunctionDurations {
  static constexpr size_t MostSlowCalls = 5;

  /// In nanoseconds. A recursive call counts as any other does.
  Histogram Lengths;
  /// A call is among the slowest if it takes this long.
  uint64_t SlowNs = 0;
  /// The slowest first.
  std::vector<SlowCall> Slowest;
  /// Left out of the rest, since the timeline lacks their start or their end.
  uint64_t NumPartial = 0;
};

/// One for each of the profile's functions.
using Durations = std::vector<FunctionDurations>;

Durations measureDurations(const Profile &P, const Progress &Tell = nullptr);

} // namespace footfall::analysis

#endif
