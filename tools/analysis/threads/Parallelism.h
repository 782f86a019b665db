// How many threads were running, over the run.

#ifndef FOOTFALL_ANALYSIS_THREADS_PARALLELISM_H
#define FOOTFALL_ANALYSIS_THREADS_PARALLELISM_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

struct Parallelism {
  /// Mean numbers of threads.
  struct Period {
    double Running = 0, Runnable = 0, LockWait = 0;
  };
  /// Processes that ran at the same time are added up, and others follow one
  /// another.
  std::vector<Period> Periods;
  uint64_t PeriodNs = 0;
  Period Mean;
  /// The most that any of the processes was allowed.
  uint32_t NumProcessors = 0;
  /// For how long so many of a process's threads were running or ready to.
  std::vector<uint64_t> WithThreadsNs;
};

/// Of whole processes, whatever the filters on threads and stacks. It has no
/// periods if the profile does not know.
Parallelism measureParallelism(const Profile &P, size_t MostPeriods);

} // namespace footfall::analysis

#endif
