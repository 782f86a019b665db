// Four callers take turns, thousands of times a millisecond, to go through the
// same coarse nodes to a function of their own. Each sample has its true caller,
// though the thread has moved on by the time that its stack is read.
//
// RUN: %program pass gcc
// START: FOOTFALL_OPTIONS=memory-budget=64K ./prog
// EXPECT: complete false
// EXPECT: calls north_end 300000
// EXPECT: edge main north 300000
// EXPECT: below north_end north
// EXPECT: below south_end south
// EXPECT: below east_end east
// EXPECT: below usleep west

#include "Inputs/maze.h"

#include <unistd.h>

#define WAY(name, work)                                                        \
  NOINLINE static void name##_end(void) { work; }                              \
  NOINLINE void name(void) { room0(10, name##_end), sink++; }
WAY(north, for (int i = 0; i < 40; i++) sink++)
WAY(south, for (int i = 0; i < 50; i++) sink--)
WAY(east, for (int i = 0; i < 60; i++) sink++)
WAY(west, sink += roll() % 20000 ? 0 : usleep(5000))

int main(void) {
  for (int i = 0; i < 300000; i++)
    north(), south(), east(), west();
  return 0;
}
