// An interpreter whose operations jump to each other in no order. Its long chains
// share one set of nodes, and their time stays with whoever started them.
//
// RUN: %program pass gcc
// LEVELS: -O2
// START: FOOTFALL_OPTIONS=memory-budget=16K ./prog
// EXPECT: complete false
// EXPECT: stdout small 1
// EXPECT: edge first_script run 2000
// EXPECT: calls rest 2000
// EXPECT: calls spin 2000
// EXPECT: metric steps 4000000
// EXPECT: below spin first_script
// EXPECT: below rest second_script

#include <footfall.h>
#include <stdio.h>
#include <sys/resource.h>
#define NOINLINE __attribute__((noinline))

typedef void End(void);
typedef void Operation(unsigned long seed, long left, End *end);
extern Operation *operations[8];
static volatile long sink;

#define DEFINE(n)                                                              \
  NOINLINE void operation##n(unsigned long seed, long left, End *end) {        \
    sink += (n);                                                               \
    footfall_count("steps", 1);                                                \
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;               \
    if (left == 1)                                                             \
      end();                                                                   \
    else                                                                       \
      operations[seed >> 61](seed, left - 1, end);                             \
  }
// clang-format off
DEFINE(0) DEFINE(1) DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(5) DEFINE(6) DEFINE(7)
Operation *operations[8] = {operation0, operation1, operation2, operation3,
                            operation4, operation5, operation6, operation7};
// clang-format on

NOINLINE static void spin(void) {
  for (int i = 0; i < 10000; i++)
    sink++;
}

NOINLINE static void rest(void) {
  for (int i = 0; i < 10000; i++)
    sink--;
}

NOINLINE void run(End *end) { operations[0](sink, 1000, end), sink++; }
NOINLINE void first_script(void) { run(spin), sink++; }
NOINLINE void second_script(void) { run(rest), sink++; }

int main(void) {
  struct rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  for (int i = 0; i < 2000; i++)
    first_script(), second_script();
  getrusage(RUSAGE_SELF, &after);
  printf("small %d\n", after.ru_maxrss - before.ru_maxrss < 4096);
}
