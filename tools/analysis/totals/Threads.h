// Figures for each thread.

#ifndef FOOTFALL_ANALYSIS_TOTALS_THREADS_H
#define FOOTFALL_ANALYSIS_TOTALS_THREADS_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

struct ThreadRow : Figures {
  uint64_t Pid;
  uint32_t Tid, NumThreads;
  std::string Name, Host;
  std::optional<uint32_t> Rank;
};

/// Those that recorded anything, best first.
std::vector<ThreadRow> sumThreads(const Profile &P, Column By);

} // namespace footfall::analysis

#endif
