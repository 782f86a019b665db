// What can be said of a timeline at once, however long it is.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_EVENTTOTALS_H
#define FOOTFALL_ANALYSIS_TIMELINE_EVENTTOTALS_H

#include "analysis/totals/Flat.h"

#include <functional>

namespace footfall::analysis {

/// Is told now and then how much of a long job is done.
using Progress = std::function<void(uint64_t Done, uint64_t Total)>;

/// So many are read in a fraction of a second, so nobody has to ask first.
constexpr uint64_t FewEvents = 20'000'000;

/// The work of a full pass.
uint64_t countStoredEvents(const Profile &P);

struct SetEvents {
  /// Two for each call that begins in the timeline.
  uint64_t Count = 0;
  uint64_t StalledNs = 0;
  /// The times of the threads' oldest events lie between these.
  uint64_t FirstBeginNs = 0, LastBeginNs = 0;
};

struct EventTotals {
  /// One for each of the profile's sets.
  std::vector<SetEvents> Sets;
  uint64_t Count = 0, StalledNs = 0;
};

EventTotals sumEvents(const Profile &P);

} // namespace footfall::analysis

#endif
