// Why threads waited, and whether their idleness would bury their work.

#ifndef FOOTFALL_ANALYSIS_THREADS_WAITING_H
#define FOOTFALL_ANALYSIS_THREADS_WAITING_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

/// They add up to the waiting.
struct WaitingParts {
  uint64_t IdleNs, LockNs, RunnableNs, OtherNs;
};

/// Nothing if the profile does not know the causes.
std::optional<WaitingParts> splitWaiting(const Profile &P, const Values &Sum);

/// Whether it is a metric of waits of which there is too little to show
/// unasked.
bool isMinorWait(const Profile &P, MetricId Of);

/// The metric that leaves idleness out, if a report should lead with that.
std::optional<MetricId> findWorkMetric(const Profile &P);

/// Whether the profile leads with that one.
bool leadsWithWork(const Profile &P);

struct IdlePlace {
  /// The call that waits, and the user's function that led there, or None.
  Index Call, From;
  uint64_t Ns;
};
/// Longest first.
std::vector<IdlePlace> findIdlePlaces(const Profile &P);

} // namespace footfall::analysis

#endif
