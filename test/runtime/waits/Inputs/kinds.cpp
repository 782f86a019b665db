// `holder` keeps a lock while it works, and `victim` waits for it. `bystander`
// does the same work under another lock of that kind, which nobody else wants.

#include <atomic>
#include <cstdio>
#include <functional>
#include <memory>
#include <mutex>
#include <omp.h>
#include <pthread.h>
#include <shared_mutex>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#define OWN_FRAME __attribute__((noinline))

using Action = std::function<void()>;
using Guard = std::function<void(const Action &)>;

static std::atomic<bool> done;
static volatile long sink;
static bool computes;

OWN_FRAME void step() { sink = sink + 1; }

OWN_FRAME void work() {
  if (!computes)
    usleep(5000);
  for (int i = 0; computes && i < 1000000; i++)
    step();
}

OWN_FRAME void holder(const Guard &guard) {
  guard(work);
  step();
}
OWN_FRAME void bystander(const Guard &guard) {
  guard(work);
  step();
}
OWN_FRAME void victim(const Guard &guard) {
  guard(step);
  step();
}

template <typename Lock> Guard exclusive(Lock &lock) {
  return [&lock](const Action &act) {
    std::lock_guard held(lock);
    act();
  };
}

Guard shared(std::shared_mutex &lock) {
  return [&lock](const Action &act) {
    std::shared_lock held(lock);
    act();
  };
}

template <typename Lock> Guard timed(Lock &lock) {
  return [&lock](const Action &act) {
    if (std::unique_lock held{lock, std::chrono::seconds(20)})
      act();
  };
}

OWN_FRAME Guard made(int robustness, int protocol) {
  pthread_mutexattr_t how;
  pthread_mutexattr_init(&how);
  pthread_mutexattr_setrobust(&how, robustness);
  pthread_mutexattr_setprotocol(&how, protocol);
  auto lock = std::make_shared<pthread_mutex_t>();
  pthread_mutex_init(lock.get(), &how);
  return [lock](const Action &act) {
    pthread_mutex_lock(lock.get());
    act();
    pthread_mutex_unlock(lock.get());
  };
}

OWN_FRAME void withStream(FILE *stream, const Action &act) {
  flockfile(stream);
  act();
  funlockfile(stream);
}

OWN_FRAME void withLock(std::mutex &lock, const Action &act) {
  std::lock_guard held(lock);
  act();
}

void unnamedSection(const Action &act) {
#pragma omp critical
  act();
}
void firstSection(const Action &act) {
#pragma omp critical(first)
  act();
}
void secondSection(const Action &act) {
#pragma omp critical(second)
  act();
}

Guard openmp(omp_lock_t &lock) {
  omp_init_lock(&lock);
  return [&lock](const Action &act) {
    omp_set_lock(&lock);
    act();
    omp_unset_lock(&lock);
  };
}

std::mutex table, spare, inner;
std::recursive_mutex again, again_spare;
std::timed_mutex patient, patient_spare;
std::shared_mutex index_lock, index_spare;
std::shared_timed_mutex slow_index, slow_spare;
omp_lock_t team_lock, team_spare;
std::once_flag flags[4096];
static std::atomic<int> begun{-1};

struct Guards {
  Guard holds, waits, stands_by;
};

OWN_FRAME void middleman(const Action &act) {
  withLock(table, [&] { withLock(inner, act); });
}

static Guards choose(const std::string &kind) {
  if (kind == "recursive")
    return {exclusive(again), exclusive(again), exclusive(again_spare)};
  if (kind == "timed")
    return {timed(patient), timed(patient), timed(patient_spare)};
  if (kind == "writer")
    return {exclusive(index_lock), shared(index_lock), exclusive(index_spare)};
  if (kind == "writers")
    return {exclusive(index_lock), exclusive(index_lock), shared(index_spare)};
  if (kind == "reader")
    return {shared(index_lock), exclusive(index_lock), shared(index_spare)};
  // An inner hold, and holds of other locks, leave the outer one as it is.
  if (kind == "nested")
    return {[](const Action &act) {
              std::shared_lock outer(index_lock);
              static std::shared_mutex others[200];
              for (std::shared_mutex &each : others)
                std::shared_lock brief(each);
              shared(index_lock)(step);
              act();
            },
            exclusive(index_lock), shared(index_spare)};
  // A try that failed does not hold the lock.
  if (kind == "tried")
    return {shared(index_lock), exclusive(index_lock), [](const Action &act) {
              if (index_lock.try_lock())
                index_lock.unlock();
              act();
            }};
  if (kind == "timed-writer")
    return {timed(slow_index), timed(slow_index), timed(slow_spare)};
  if (kind == "made" || kind == "robust" || kind == "inherit") {
    Guard first = made(kind == "robust" ? PTHREAD_MUTEX_ROBUST : 0,
                       kind == "inherit" ? PTHREAD_PRIO_INHERIT : 0);
    return {first, first, made(0, 0)};
  }
  if (kind == "heap") {
    Guard first = [lock = std::make_shared<std::mutex>()](const Action &act) {
      withLock(*lock, act);
    };
    return {first, first, exclusive(spare)};
  }
  if (kind == "stream") {
    Guard first = [stream = fopen("/dev/null", "w")](const Action &act) {
      withStream(stream, act);
    };
    return {first, first, exclusive(spare)};
  }
  if (kind == "chain")
    return {exclusive(inner), middleman, exclusive(spare)};
  if (kind == "once")
    return {[](const Action &act) {
              std::call_once(flags[begun + 1], [&] {
                ++begun;
                act();
              });
            },
            [](const Action &act) {
              if (int number = begun; number >= 0)
                std::call_once(flags[number], act);
            },
            [](const Action &act) {
              std::once_flag own;
              std::call_once(own, act);
            }};
  if (kind == "critical")
    return {unnamedSection, unnamedSection, secondSection};
  if (kind == "named")
    return {firstSection, firstSection, secondSection};
  if (kind == "omp-lock") {
    Guard first = openmp(team_lock);
    return {first, first, openmp(team_spare)};
  }
  computes = kind == "computing";
  return {exclusive(table), exclusive(table), exclusive(spare)};
}

int main(int, char **argv) {
  Guards guards = choose(argv[1]);
  std::vector<std::thread> threads;
  auto start = [&](void (*role)(const Guard &), const Guard &guard) {
    threads.emplace_back([role, &guard] {
      for (int round = 0; !done && round < 4000; round++) {
        role(guard);
        usleep(500);
      }
    });
  };
  start(holder, guards.holds);
  start(bystander, guards.stands_by);
  for (int i = 0; i < 3; i++)
    start(victim, guards.waits);
  usleep(600000);
  done = true;
  for (std::thread &each : threads)
    each.join();
}
