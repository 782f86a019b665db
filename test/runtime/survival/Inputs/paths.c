// Calls leaf by ten distinct paths for each level below TOP.
// An argument makes it save first, and a second makes it die by SIGKILL, and
// a third takes its keeper along.

#include "../../Inputs/keeper.h"

#include <footfall.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

#ifndef TOP
#define TOP level4
#endif

static volatile long leaves;
NOINLINE void leaf(void) { leaves++; }
NOINLINE void early(void) { leaves += 0; }

#define FIVE(f) f(), f(), f(), f(), f()
#define LEVEL(name, below)                                                     \
  NOINLINE void name(void) { FIVE(below), FIVE(below), leaves += 0; }
LEVEL(level1, leaf)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)
LEVEL(level5, level4)
LEVEL(level6, level5)
LEVEL(level7, level6)

int main(int argc, char **argv) {
  early();
  if (argc > 1)
    footfall_save();
  TOP();
  printf("%s made %ld\n", argv[0], leaves);
  fflush(stdout);
  if (argc > 3)
    die_with_keeper();
  if (argc > 2)
    raise(SIGKILL);
}
