// How each function's cost is spread over the ranks of a job.

#ifndef FOOTFALL_ANALYSIS_TOTALS_RANKS_H
#define FOOTFALL_ANALYSIS_TOTALS_RANKS_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

/// A rank's processes, or one process that has no rank.
struct RankRow : Figures {
  std::optional<uint32_t> Number;
  std::string Host;
  uint64_t Pid;
};

/// A rank on which the function never ran counts as zero.
struct Spread {
  Index Function;
  uint64_t Min, Max;
  double Mean;
  /// Indices in Ranks.
  Index MinAt, MaxAt;
};

struct RankSpreads {
  /// In the order of their numbers. If any process has a rank, those that have
  /// none, such as a launcher, are left out.
  std::vector<RankRow> Ranks;
  /// Of the listed functions that ran, the greatest maximum first.
  std::vector<Spread> Functions;
};

/// \p Of is the figure that is compared.
RankSpreads spreadOverRanks(const Profile &P, Column Of);

} // namespace footfall::analysis

#endif
