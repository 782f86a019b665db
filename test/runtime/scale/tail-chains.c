// A chain of tail calls takes no stack, and must not take a node for each call:
// through many functions, in a handler, or in one of a crowd of fibers.
//
// RUN: %program pass gcc
// LEVELS: -O2
// START: FOOTFALL_OPTIONS=memory-budget=1 ./prog 1
// START: FOOTFALL_OPTIONS=memory-budget=1M ./prog 400
// EXPECT: complete false
// EXPECT: calls step00 13200
// EXPECT: calls step77 13200

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <ucontext.h>
#define NOINLINE __attribute__((noinline))

typedef void Step(long left);
extern Step *steps[64];
static volatile long sink;

#define ROW(X, a)                                                              \
  X(a, 0) X(a, 1) X(a, 2) X(a, 3) X(a, 4) X(a, 5) X(a, 6) X(a, 7)
#define ALL(X)                                                                 \
  ROW(X, 0)                                                                    \
  ROW(X, 1) ROW(X, 2) ROW(X, 3) ROW(X, 4) ROW(X, 5) ROW(X, 6) ROW(X, 7)
#define DEFINE(a, b)                                                           \
  NOINLINE void step##a##b(long left) {                                        \
    sink += 0##a##b;                                                           \
    if (left > 1)                                                              \
      steps[(0##a##b + 1) % 64](left - 1);                                     \
  }
#define NAME(a, b) step##a##b,
ALL(DEFINE)
Step *steps[64] = {ALL(NAME)};

static long rounds;

NOINLINE void run(void) {
  if (rounds)
    steps[0](64 * rounds);
  sink++;
}

NOINLINE void body(void) { run(), sink++; }
NOINLINE void handle(int number) { run(), sink += number; }

NOINLINE void in_fiber(void) {
  static ucontext_t outside, inside;
  getcontext(&inside);
  inside.uc_stack = (stack_t){.ss_sp = malloc(65536), .ss_size = 65536};
  inside.uc_link = &outside;
  makecontext(&inside, body, 0);
  swapcontext(&outside, &inside);
}

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char **argv) {
  for (int left = atoi(argv[argc - 1]); left; left--)
    in_fiber();
  long before = peak_kib();
  rounds = 2200;
  in_fiber();
  run();
  signal(SIGUSR1, handle);
  raise(SIGUSR1);
  return peak_kib() - before > 8192;
}
