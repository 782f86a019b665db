// A brief run on a crowded core keeps its running time, though it began with a
// long wait for the keeper.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog && clang -O2 -DCROWD %s -o crowd
// RUN: ./crowd ./prog > used.txt
// RUN: footfall report --json . | %python -c 'import json, sys; \
// RUN:   used = dict(map(int, line.split()) for line in open("used.txt")); \
// RUN:   ran = {each["pid"]: each["running_ns"] for each in json.load(sys.stdin)["threads"]}; \
// RUN:   assert len(used) == 20 and all(ran[pid] > 0.9 * used[pid] for pid in used), (ran, used); \
// RUN:   assert sum(ran.values()) < 1.15 * sum(used.values()), (ran, used)'

#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef CROWD
int main(int argc, char **argv) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  pid_t others[3];
  for (int i = 0; i < 3; i++)
    if (!(others[i] = fork()))
      for (alarm(30);;)
        continue;
  int failed = 0;
  for (int i = 0; i < 20; i++)
    failed |= system(argv[argc - 1]);
  for (int i = 0; i < 3; i++)
    if (others[i] > 0)
      kill(others[i], SIGKILL);
  return failed != 0;
}
#else
static long used(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(void) {
  long start = used();
  for (long left = 60000000; left; left--)
    asm volatile("");
  printf("%d %ld\n", getpid(), used() - start);
}
#endif
