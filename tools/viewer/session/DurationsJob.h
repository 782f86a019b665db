// Times every call of a timeline in the background, since a billion events take
// ten seconds.

#ifndef FOOTFALL_VIEWER_SESSION_DURATIONSJOB_H
#define FOOTFALL_VIEWER_SESSION_DURATIONSJOB_H

#include "analysis/timeline/Durations.h"

#include <atomic>
#include <future>

namespace footfall::viewer {

class DurationsJob {
public:
  explicit DurationsJob(const analysis::Profile &P);
  ~DurationsJob() { IsAbandoned = true; }

  /// Whether \p P has the tracks that it is timing.
  bool isOf(const analysis::Profile &P) const;
  /// Null if they are not ready within \p Patience.
  const analysis::Durations *wait(std::chrono::milliseconds Patience) const;
  /// From 0 to 1.
  double progress() const { return Progress; }

private:
  analysis::Profile Own;
  /// Written by one side and read by the other. Nothing depends on when.
  std::atomic<double> Progress = 0;
  std::atomic<bool> IsAbandoned = false;
  /// Last, because destroying it waits for the job.
  std::shared_future<analysis::Durations> Result;
};

} // namespace footfall::viewer

#endif
