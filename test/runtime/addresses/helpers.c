// Where a probe calls the runtime, that time is on no line. The program prints how long one line
// ran, and how long it all took.
//
// RUN: %scratch
// RUN: for flags in -O0 '-O0 -static -fuse-ld=lld -Wl,--gc-sections'; do \
// RUN:   footfall-cc $flags %s -o prog && ./prog targets > clocks && %holds ALL && rm *.footfall || exit 1; done
// RUN: gcc -O2 -g %s -o plain && footfall instrument plain -o copy
// RUN: footfall-cc -O2 --footfall-granularity=block %s -o prog
// RUN: for run in 'copy targets' 'copy callbacks' 'prog search' 'prog callbacks'; do \
// RUN:   ./$run > clocks && %holds ALL && rm *.footfall || exit 1; done
//
// ALL: near(line("work"), read("clocks")[0], 0.35)

#include "Inputs/work.h"

#include <search.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static volatile long sink;
static char text[20000];
static char *volatile chosen = text;

NOINLINE void first(void) { sink = 1; }
NOINLINE void second(void) { sink = 2; }
static void (*volatile targets[])(void) = {first, second};

static int differs(const void *key, const void *item) { return key != item; }

static long read_clock(clockid_t which) {
  struct timespec now;
  clock_gettime(which, &now);
  return now.tv_sec * 1000 * MILLION + now.tv_nsec;
}

int main(int argc, char **argv) {
  long worked = 0, began = read_clock(CLOCK_MONOTONIC);
  size_t size = sizeof text;
  char job = argv[argc - 1][0];
  memset(text, 'a', size - 1);
  for (int round = 0; round != 40; round++) {
    long start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    WORK(4 * MILLION); // @work
    worked += read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
    // The runtime looks up a target that keeps changing, measures how far a
    // search went, and finds a callback's node.
    for (long i = 0; job == 't' && i != 4 * MILLION; i++)
      targets[i % 2]();
    for (long i = 0; job == 's' && i != 20000; i++)
      sink = strchr(chosen, job) != NULL;
    for (long i = 0; job == 'c' && i != 50; i++)
      sink = lfind(&job, text, &size, 1, differs) != NULL;
  }
  printf("[%ld, %ld]\n", worked, read_clock(CLOCK_MONOTONIC) - began);
}
