// A large program's probes are taken off its times, where they were spent. Not so in a small
// one, nor in a comparison with a profile that has to keep them.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog
// RUN: FOOTFALL_OPTIONS=output=large.footfall ./prog large > clocks
// RUN: %holds LARGE large.footfall
// RUN: footfall report large.footfall | grep 'more was spent in probes, and is left out'
// RUN: footfall diff --metric time --json large.footfall large.footfall > same.json
// RUN: not grep probe-time same.json
//
// RUN: FOOTFALL_OPTIONS="output=bare.footfall sample-addresses=no" ./prog large
// RUN: cat large.footfall | footfall diff --metric time --json - bare.footfall > uneven.json
// RUN: %holds UNEVEN large.footfall && grep probe-time uneven.json
//
// RUN: footfall merge -o kept.footfall large.footfall && mv prog moved
// RUN: %holds LARGE kept.footfall && %holds KEPT large.footfall && %holds GONE large.footfall
//
// RUN: FOOTFALL_OPTIONS=output=small.footfall ./moved > clocks && %holds KEPT small.footfall
//
// Most functions of a brief run get no sample, and the kernel's time is known all the same.
// RUN: FOOTFALL_OPTIONS=output=thin.footfall ./moved large 150000 && %holds THIN thin.footfall
//
// LARGE: near(total("calls") + total("works") + totals["probes_ns"], sum(read("clocks")), 0.05)
// LARGE: total("calls") < 0.85 * read("clocks")[0] and near(total("works"), read("clocks")[1], 0.1)
// LARGE: near(whole("time"), whole() + whole("waiting"), 0.001)
// UNEVEN: read("uneven.json")["totals"]["time_ns"]["old"] == whole("time") + totals["probes_ns"]
// KEPT: totals["probes_ns"] == 0 and near(total("calls"), read("clocks")[0], 0.1)
// THIN: "is on no line" in notes and whole("kernel") < 0.25 * whole()
// GONE: "the time of probes is left in" in notes

#include "Inputs/work.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile long sink, spin;

NOINLINE void leaf(void) { sink = 0; }

#define FOUR(each, name) each(name##0) each(name##1) each(name##2) each(name##3)
#define SIXTEEN(each, name)                                                    \
  FOUR(each, name##0)                                                          \
  FOUR(each, name##1) FOUR(each, name##2) FOUR(each, name##3)
#define FEW(each, name)                                                        \
  SIXTEEN(each, name##0)                                                       \
  SIXTEEN(each, name##1) SIXTEEN(each, name##2) SIXTEEN(each, name##3)
#define MORE(each, name)                                                       \
  FEW(each, name##0) FEW(each, name##1) FEW(each, name##2) FEW(each, name##3)
#define MANY(each) MORE(each, a) MORE(each, b) MORE(each, c) MORE(each, d)

#define DEFINE(name)                                                           \
  NOINLINE void name(void) {                                                   \
    leaf();                                                                    \
    if (spin)                                                                  \
      WORK(spin);                                                              \
  }
#define CALL(name) name();

MANY(DEFINE)

NOINLINE void widens(void){MANY(CALL)}

NOINLINE void calls(void) {
  for (long i = 0; i != MILLION; i++) {
    FEW(CALL, a0)
  }
}

NOINLINE void works(void) { WORK(200 * MILLION); }

static long ran(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000 * MILLION + now.tv_nsec;
}

int main(int argc, char **argv) {
  spin = argc > 2 ? strtol(argv[2], 0, 10) : 0;
  if (argc > 1)
    widens();
  if (spin)
    return 0;
  long start = ran();
  calls();
  long middle = ran();
  works();
  printf("[%ld, %ld]\n", middle - start, ran() - middle);
}
