// A kernel that has no schedstat files, and counts running time only in ticks,
// still gives a crowd of threads their own time. Each thread hides its file.
//
// REQUIRES: namespaces
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog
// RUN: unshare --map-root-user --mount ./prog > used.txt
// RUN: footfall report --json | %python -c 'import json, sys; \
// RUN:   used = int(open("used.txt").read()); \
// RUN:   f = {f["name"]: f["metrics"] for f in json.load(sys.stdin)["functions"]}; \
// RUN:   all = {name: value["total"] for name, value in f["run"].items()}; \
// RUN:   assert abs(all["running"] - used) < 0.05 * used, (all, used); \
// RUN:   assert all["runnable"] > 0.8 * (all["waiting"] - 8 * 100e6) > used, all'

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <time.h>
#include <unistd.h>

static long used_ns;

__attribute__((noinline)) void run(void) {
  usleep(100000);
  struct timespec used = {0};
  while (used.tv_nsec < 200000000 && !used.tv_sec) {
    for (long left = 3000000; left; left--)
      asm volatile("");
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  __atomic_fetch_add(&used_ns, used.tv_nsec, __ATOMIC_RELAXED);
}

__attribute__((no_instrument_function)) static void *start(void *result) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task/%d/schedstat", gettid(), gettid());
  if (mount("/dev/null", path, 0, MS_BIND, 0))
    abort();
  run();
  return result;
}

int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  pthread_t threads[8];
  for (int i = 0; i < 8; i++)
    pthread_create(&threads[i], 0, start, 0);
  for (int i = 0; i < 8; i++)
    pthread_join(threads[i], 0);
  printf("%ld\n", used_ns);
}
