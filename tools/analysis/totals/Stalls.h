// Finds the functions whose time is not explained by their counted cycles.

#ifndef FOOTFALL_ANALYSIS_TOTALS_STALLS_H
#define FOOTFALL_ANALYSIS_TOTALS_STALLS_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

enum class Activity : uint8_t {
  /// Or there is too little to go by.
  Computing,
  /// On the processor, but held up: by memory, page faults or the kernel.
  Stalled,
  /// Off the processor.
  Waiting,
};

Activity activityOf(const Profile &P, Index Function, const Figures &Own);

} // namespace footfall::analysis

#endif
