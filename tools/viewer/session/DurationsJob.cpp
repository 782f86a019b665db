// Reading a damaged chunk writes a note in its index, which the answers read.
// So the job has copies of the indices.

#include "viewer/session/DurationsJob.h"

namespace footfall::viewer {
namespace {

struct Abandoned {};

} // namespace

DurationsJob::DurationsJob(const analysis::Profile &P) {
  Own.Functions.resize(P.Functions.size());
  Own.Sets = P.Sets;
  Own.Threads = P.Threads;
  Own.Tracks = P.Tracks;
  for (profile::Set &S : Own.Sets)
    if (S.Events) {
      S.Events = std::make_shared<profile::Timeline>(*S.Events);
      S.Events->Events = std::make_shared<trace::EventIndex>(*S.Events->Events);
    }
  for (profile::Track &T : Own.Tracks)
    T.Of = Own.setOf(T).Events.get();

  Result = std::async(std::launch::async, [this] {
    return analysis::measureDurations(Own, [&](uint64_t Done, uint64_t Total) {
      if (IsAbandoned)
        throw Abandoned();
      Progress = static_cast<double>(Done) / std::max<uint64_t>(Total, 1);
    });
  });
}

bool DurationsJob::isOf(const analysis::Profile &P) const {
  auto Start = [](const profile::Track &T) { return T.Chunks.front(); };
  return std::ranges::equal(Own.Tracks, P.Tracks, {}, Start, Start);
}

const analysis::Durations *
DurationsJob::wait(std::chrono::milliseconds Patience) const {
  return Result.wait_for(Patience) == std::future_status::ready ? &Result.get()
                                                                : nullptr;
}

} // namespace footfall::viewer
