// Past the memory budget, each function's own amount stays exact.
//
// RUN: %program pass gcc
// START: FOOTFALL_OPTIONS=memory-budget=64K ./prog
// START: footfall report | grep -c 'within the memory budget of 64 KiB'
// NOT LIGHT: it is about the budget
// EXPECT: stdout 1
// EXPECT: complete false
// EXPECT: metric rows 37000
// EXPECT: amount rows leaf 30000
// EXPECT: amount rows level1 7000
// EXPECT: amount rows main 0 37000

#include <footfall.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;
NOINLINE static void leaf(void) { footfall_count("rows", 3); }

#define FIVE(f) f(), f(), f(), f(), f()
#define LEVEL(name, below, last)                                               \
  NOINLINE static void name(void) { FIVE(below), FIVE(below), last; }
LEVEL(level1, leaf, footfall_count("rows", 7))
LEVEL(level2, level1, sink++)
LEVEL(level3, level2, sink++)
LEVEL(level4, level3, sink++)

int main(void) {
  level4();
  return 0;
}
