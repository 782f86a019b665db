// Other events are metrics like any other. One that the machine lacks is named,
// at once and in the report.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog
// RUN: FOOTFALL_OPTIONS=events=context-switches,page-faults ./prog 2>&1 | count 0
// RUN: %holds SWITCHES && rm *.footfall
// RUN: FOOTFALL_OPTIONS=events=cache-misses ./prog 2> said
// RUN: perf stat -e cache-misses true 2> machine || true
// RUN: if grep 'not supported' machine; then \
// RUN:   grep 'cannot sample cache-misses' said && %holds MISSING; \
// RUN:   else count 0 < said && %holds PRESENT; fi
// RUN: FOOTFALL_OPTIONS=events=cache-mises ./prog 2>&1 | FileCheck %s
//
// SWITCHES: total("sleeps", "context-switches") >= 90 and own("usleep", "context-switches") < total("usleep", "context-switches")
// SWITCHES: named("main")[0]["metrics"]["page-faults-count"]["self"] == 7
// MISSING: "cache-misses" not in metrics and "could not sample cache-misses" in notes
// PRESENT: "cache-misses" in metrics
// CHECK: events takes up to four of perf's events, {{.*}} not 'cache-mises'

#include "Inputs/work.h"

#include <footfall.h>
#include <unistd.h>

NOINLINE void sleeps(void) {
  for (int i = 0; i < 100; i++)
    usleep(2000);
}

NOINLINE void works(void) { WORK(20 * MILLION); }

int main(void) {
  sleeps();
  works();
  footfall_count("page-faults", 7);
}
