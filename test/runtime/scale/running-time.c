// Running time is what the threads' own clocks say, however many share a core,
// and whether their jobs are long or brief. It is in the work, not the sleep.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog
// RUN: for cores in one all; do for threads in 1 4 64; do for jobs in 1 4000; do \
// RUN:   rm -f *.footfall && ./prog $cores $threads $jobs > used.txt && \
// RUN:   footfall report --json | %python -c 'import json, sys; \
// RUN:     used = int(open("used.txt").read()); \
// RUN:     f = {f["name"]: f for f in json.load(sys.stdin)["functions"]}; \
// RUN:     all, own = f["run"]["total_running_ns"], f["spin"]["self_running_ns"]; \
// RUN:     assert abs(all - used) < 0.05 * used and own > used / 2, (all, own, used)' \
// RUN:   || exit 1; done; done; done
//
// Threads that are mostly at rest are visited only in turn.
// RUN: rm -f *.footfall && ./prog all 64 6400 10000 > used.txt
// RUN: footfall report --json | %python -c 'import json, sys; \
// RUN:   used = int(open("used.txt").read()); report = json.load(sys.stdin); \
// RUN:   each = sorted(t["running_ns"] for t in report["threads"] if t["start"] == "run"); \
// RUN:   assert abs(sum(each) - used) < 0.05 * used and each[0] > used / 64 / 2, (each, used)'

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long num_threads, num_jobs, used_ns, rest_us = 300;

__attribute__((noinline)) void spin(long trips) {
  long product = 3;
  asm volatile("1: imul %1, %1; imul %1, %1; dec %0; jnz 1b"
               : "+r"(trips), "+r"(product));
}

static void *run(void *result) {
  long jobs = (num_jobs + num_threads - 1) / num_threads;
  for (long i = 0; i < jobs; i++) {
    spin(400000000 / num_threads / jobs);
    usleep(rest_us);
  }
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  __atomic_fetch_add(&used_ns, used.tv_sec * 1000000000 + used.tv_nsec,
                     __ATOMIC_RELAXED);
  return result;
}

int main(int argc, char **argv) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  if (argc < 4 ||
      (!strcmp(argv[1], "one") && sched_setaffinity(0, sizeof one, &one)))
    return 1;
  num_threads = atol(argv[2]);
  num_jobs = atol(argv[3]);
  rest_us = argc > 4 ? atol(argv[4]) : rest_us;
  pthread_t threads[64];
  for (int i = 0; i < num_threads; i++)
    if (pthread_create(&threads[i], 0, run, 0))
      return 1;
  for (int i = 0; i < num_threads; i++)
    pthread_join(threads[i], 0);
  printf("%ld\n", used_ns);
}
