// Takes and gives up a lock that nobody else wants, so many times.
#include <cstdlib>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <thread>

static std::mutex plain;
static std::shared_mutex shared;
static std::once_flag once;
static volatile long sink;

int main(int, char **argv) {
  // The C library cuts corners in a process that has never had two threads.
  std::thread([] {}).join();
  const std::string kind = argv[1];
  const long count = std::atol(argv[2]);
  for (long left = kind == "mutex" ? count : 0; left; left--) {
    const std::lock_guard held(plain);
    sink = left;
  }
  for (long left = kind == "reader" ? count : 0; left; left--) {
    const std::shared_lock held(shared);
    sink = left;
  }
  for (long left = kind == "writer" ? count : 0; left; left--) {
    const std::lock_guard held(shared);
    sink = left;
  }
  for (long left = kind == "call_once" ? count : 0; left; left--)
    std::call_once(once, [] { sink = 0; });
  for (long left = kind == "critical" ? count : 0; left; left--) {
#pragma omp critical
    sink = left;
  }
}
