// A thread that does jobs in the background, the most recently given first.

#ifndef FOOTFALL_VIEWER_SESSION_WORKER_H
#define FOOTFALL_VIEWER_SESSION_WORKER_H

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace footfall::viewer {

/// Destroying it waits for the job in hand, and drops the rest.
class Worker {
public:
  using Job = std::function<void()>;

  /// They are done in their order, and before any that are waiting.
  void give(std::vector<Job> Jobs);

private:
  void work(const std::stop_token &Stop);

  std::mutex Lock;
  std::condition_variable_any HasJobs;
  /// The next is last.
  std::vector<Job> Waiting;
  /// Last, so that it stops before the rest is gone.
  std::jthread Thread;
};

} // namespace footfall::viewer

#endif
