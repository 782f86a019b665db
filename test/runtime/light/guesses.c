// A stack lacks the functions that left by a tail call. Where several fit, each
// gets its share by the counts, and the path is marked as an estimate.
//
// RUN: %scratch && footfall-cc -O2 --footfall-granularity=light %s -o prog
// RUN: ./prog && %holds TRUE
//
// TRUE: [named(name)[0]["calls"] for name in ("left", "right", "spin")] == [10, 30, 40]
// TRUE: near(total("right") / total("left"), 3, 0.2) and callers("spin") == {"left", "right"}
// TRUE: total("left") + total("right") > 0.9 * whole()
// TRUE: "totals" in report["estimated"]

#include "../addresses/Inputs/work.h"

static volatile int sink;

NOINLINE void spin(long rounds) { WORK(rounds); }
NOINLINE void left(void) { sink++, spin(3 * MILLION); }
NOINLINE void right(void) { sink--, spin(3 * MILLION); }

int main(void) {
  void (*volatile ways[])(void) = {left, right, right, right};
  for (volatile int i = 0; i < 40; i++)
    ways[i % 4]();
}
