// The first phase has more contexts than any budget. The second is new code, and
// the third is one hot path through the first one's. Both get exact contexts.
//
// RUN: %program pass gcc
// LEVELS: -O2
// START: FOOTFALL_OPTIONS=memory-budget=4M ./prog
// EXPECT: complete false
// EXPECT: exact main;optimise;pass;hot 30
// EXPECT: exact main;emit;pass;hot 10
// EXPECT: exact main;replay;room0;room6;room7;bottom 90000+
// EXPECT: calls bottom 200000

#include "Inputs/maze.h"

NOINLINE static void bottom(void) { sink++; }

NOINLINE void parse(void) {
  for (int i = 0; i < 100000; i++)
    room0(14, bottom);
}

NOINLINE void hot(void) { sink++; }
NOINLINE void pass(void) { hot(), sink++; }

NOINLINE void optimise(void) {
  for (volatile int i = 0; i < 30; i++)
    pass();
}

NOINLINE void emit(void) {
  for (volatile int i = 0; i < 10; i++)
    pass();
}

NOINLINE void replay(void) {
  for (int i = 0; i < 100000; i++)
    seed = 1, room0(2, bottom);
}

int main(void) {
  parse(), optimise(), emit(), replay();
  return 0;
}
