// Time goes to its true path, where the counts alone would mislead: "seldom"
// makes a tenth of the calls of "spin", and three quarters of its time. That holds
// however the program is built, and through a tail call and a callback.
//
// RUN: %scratch && export FOOTFALL_FLAGS=--footfall-granularity=light
// RUN: for flags in -O2 -O0 '-O2 -s' '-O2 -static' '-O2 -flto %for_lto' \
// RUN:     '-O2 -fno-omit-frame-pointer' '-O2 -fno-asynchronous-unwind-tables'; do \
// RUN:   echo $flags && rm -f *.footfall && footfall-cc $flags %s -o prog && ./prog && \
// RUN:   %holds TRUE || exit 1; done
// RUN: footfall report --view tree | FileCheck %s --check-prefix=TREE
// RUN: footfall function compare | FileCheck %s --check-prefix=CALLBACK
//
// It can be merged, and compared with another granularity.
// RUN: footfall merge -o all.merged *.footfall && %holds TRUE all.merged
// RUN: mkdir other && cd other && footfall-cc -O2 --footfall-granularity=function %s -o prog && ./prog
// RUN: footfall diff ../all.merged . 2>&1 | FileCheck %s --check-prefix=DIFF
//
// TRUE: named("spin")[0]["calls"] == 101 and named("seldom")[0]["calls"] == 10
// TRUE: near(total("seldom") / total("often"), 3, 0.3)
// TRUE: total("main") > 0.9 * whole() and own("spin") > 0.8 * whole()
// TRUE: callers("compare") == {"qsort"} and total("qsort") > 0.1 * whole()
// TRUE: total("nap", "waiting") > 40e6 and total("main", "waiting") > 40e6
// TRUE: report["complete"] and "Time is on sampled paths" in notes
// TREE: ~10 seldom
// TREE-NEXT: ~10 spin
// TREE: ~: an estimate
// CALLBACK: calls 1{{$}}
// CALLBACK: s - qsort
// DIFF: Only OLD has the light granularity

#include "../addresses/Inputs/work.h"

#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

NOINLINE void spin(long rounds) { WORK(rounds); }
NOINLINE void seldom(void) { spin(6 * MILLION); }
NOINLINE void often(void) { spin(MILLION * 2 / 9), sink++; }

NOINLINE static int compare(const void *a, const void *b) {
  spin(20 * MILLION);
  return a != b;
}

NOINLINE static void nap(void) { sink = usleep(50000); }
static void (*volatile rest)(void) = nap;

int main(void) {
  for (volatile int i = 0; i < 100; i++)
    i % 10 ? often() : seldom();
  char pair[2] = {0};
  qsort(pair, 2, 1, compare);
  rest();
}
