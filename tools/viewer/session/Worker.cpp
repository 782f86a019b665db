// The thread starts with the first job, so an export has none.

#include "viewer/session/Worker.h"

namespace footfall::viewer {

void Worker::give(std::vector<Job> Jobs) {
  std::lock_guard Guard(Lock);
  std::move(Jobs.rbegin(), Jobs.rend(), std::back_inserter(Waiting));
  if (!Thread.joinable())
    Thread = std::jthread([this](const std::stop_token &Stop) { work(Stop); });
  HasJobs.notify_one();
}

void Worker::work(const std::stop_token &Stop) {
  while (true) {
    std::unique_lock Guard(Lock);
    HasJobs.wait(Guard, Stop, [&] { return !Waiting.empty(); });
    if (Stop.stop_requested())
      return;
    Job Next = std::move(Waiting.back());
    Waiting.pop_back();
    Guard.unlock();
    Next();
  }
}

} // namespace footfall::viewer
