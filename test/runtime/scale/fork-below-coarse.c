// A child that is forked in coarse nodes has its parent's true path above it.
//
// RUN: %program pass gcc
// START: FOOTFALL_OPTIONS=memory-budget=16K ./prog
// EXPECT: complete false
// EXPECT: calls usleep 1
// EXPECT: below usleep spawn

#include "Inputs/maze.h"

#include <sys/wait.h>
#include <unistd.h>

NOINLINE static void bottom(void) { sink++; }

NOINLINE static void split(void) {
  if (fork() == 0)
    _exit(usleep(50000));
}

NOINLINE void wander(void) {
  for (int i = 0; i < 10000; i++)
    room0(10, bottom);
}

NOINLINE void spawn(void) { room0(10, split), sink++; }

int main(void) {
  wander(), spawn(), wander();
  return wait(0) < 0;
}
