// Millions of paths need no budget, and leave a small profile with exact calls.
//
// RUN: %scratch && footfall-cc -O2 --footfall-granularity=light %s -o prog
// RUN: FOOTFALL_OPTIONS=memory-budget=64K ./prog && %holds TRUE
// RUN: test $(cat *.footfall | wc -c) -lt 200000
//
// TRUE: report["complete"] and named("bottom")[0]["calls"] == 1000000
// TRUE: sum(named(f"room{n}")[0]["calls"] for n in range(8)) == 15000000
// TRUE: total("main") > 0.9 * whole()

#include "../scale/Inputs/maze.h"

NOINLINE static void bottom(void) { sink++; }

int main(void) {
  for (int i = 0; i < 1000000; i++)
    room0(14, bottom);
}
