// Throws through three frames, one with a destructor, and keeps calling after
// each catch.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse
// EXPECT: stdout cleanups 400 recoveries 100
// EXPECT: calls attempt 400
// EXPECT: calls outer 400
// EXPECT: calls middle 400
// EXPECT: calls inner 400
// EXPECT: calls release 400
// EXPECT: calls recover 100
// EXPECT: edge main attempt 400
// EXPECT: edge attempt outer 400
// EXPECT: edge outer middle 400
// EXPECT: edge middle inner 400
// EXPECT: edge attempt recover 100

#include <cstdio>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int sink, cleanups, recoveries;

NOINLINE void release() { cleanups = cleanups + 1; }
NOINLINE void recover() { recoveries = recoveries + 1; }

struct Guard {
  __attribute__((always_inline)) ~Guard() { release(); }
};

NOINLINE void inner(int i) {
  if (i % 4 == 0)
    throw i;
  sink = i;
}

NOINLINE void middle(int i) {
  Guard guard;
  inner(i);
  sink = i;
}

NOINLINE void outer(int i) {
  middle(i);
  sink = i;
}

NOINLINE void attempt(int i) {
  try {
    outer(i);
  } catch (int) {
    recover();
  }
  sink = i;
}

int main() {
  for (int i = 0; i < 400; i++)
    attempt(i);
  std::printf("cleanups %d recoveries %d\n", cleanups, recoveries);
}
