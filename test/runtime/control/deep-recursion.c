// Recurses 50000 frames deep, twice, and calls a different function at the
// bottom.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse
// EXPECT: stdout frames 100000 bottoms 2
// EXPECT: calls dive 100000
// EXPECT: calls bottom 2
// EXPECT: edge main dive 2
// EXPECT: edge dive dive 99998
// EXPECT: edge dive bottom 2

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int frames, bottoms;

NOINLINE void bottom(void) { bottoms++; }

NOINLINE void dive(int depth) {
  if (depth > 1)
    dive(depth - 1);
  else
    bottom();
  frames++;
}

int main(void) {
  dive(50000);
  dive(50000);
  printf("frames %d bottoms %d\n", frames, bottoms);
  return 0;
}
