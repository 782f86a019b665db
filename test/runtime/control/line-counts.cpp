// Lines before and after a throwing call, and inside its handler, run different
// numbers of times.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout 1000 750 250
// EXPECT: calls attempt 1000
// EXPECT: edge attempt after 750

#include <cstdio>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int befores, afters, handled, rounds = 1000;

NOINLINE void before() { befores = befores + 1; }
NOINLINE void after() { afters = afters + 1; }
NOINLINE void handle() { handled = handled + 1; }
NOINLINE void check(int i) {
  if (i % 4 == 0)
    throw i;
}

NOINLINE void attempt(int i) {
  before(); // COUNT: 1000
  check(i);
  after(); // COUNT: 750
}

int main() {
  for (int i = 0; i < rounds; i++) {
    try {
      attempt(i);
    } catch (int) {
      handle(); // COUNT: 250
    }
  }
  std::printf("%d %d %d\n", befores, afters, handled);
}
