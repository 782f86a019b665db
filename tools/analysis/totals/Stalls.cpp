// Code that computes takes 0.1 to 0.5 ns for each counted cycle on current
// processors. The limit is well above that, so that a slow machine or a few
// mispredicted branches do not reach it.

#include "analysis/totals/Stalls.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace footfall::analysis {

/// The most that \p Own cycles and calls should take on a working processor.
static uint64_t expectedNs(const Profile &P, const Figures &Own) {
  constexpr uint64_t CycleNs = 2, ProbeNs = 10, EventsNs = 60;
  return SaturatingMultiplyAdd(
      Own.calls(), P.Tracks.empty() ? ProbeNs : EventsNs,
      SaturatingMultiply(Own.Self[metric::Cycles], CycleNs));
}

Activity activityOf(const Profile &P, Index Function, const Figures &Own) {
  // An imported file's cycles may be of any kind.
  if (!figureOf(P, Own, {metric::Cycles}, {Function}).isKnown() ||
      !P.Functions[Function].HasCycles || !isTimeSplit(P) ||
      figureOf(P, Own, {metric::Time}, {Function}).Is != Figure::Measured ||
      samplesBehind(P, Own, Extent::Self, {Function}) < FewSamples ||
      Own.Self[metric::Time] <= expectedNs(P, Own))
    return Activity::Computing;
  const uint64_t RunningNs = Own.Self[metric::Running],
                 WaitingNs = Own.Self[metric::Waiting];
  // A wait for a processor hides no stall.
  const std::optional<MetricId> Ready =
      P.Metrics.findOfWaits(profile::Runnable);
  if (RunningNs > expectedNs(P, Own) &&
      WaitingNs <= RunningNs + (Ready ? Own.Self[*Ready] : 0))
    return Activity::Stalled;
  return WaitingNs > RunningNs ? Activity::Waiting : Activity::Computing;
}

} // namespace footfall::analysis
