// Leaves six recursive frames by longjmp, many times, from a caller that then
// returns normally.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse gcc+coarse
// EXPECT: stdout landings 2000
// EXPECT: calls protect 2000
// EXPECT: calls descend 12000
// EXPECT: calls landed 2000
// EXPECT: edge main protect 2000
// EXPECT: edge protect descend 2000
// EXPECT: edge descend descend 10000
// EXPECT: edge protect landed 2000

#include <setjmp.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static jmp_buf target;
static volatile int sink, landings, armed = 1;

NOINLINE void landed(void) { landings++; }

NOINLINE void descend(int depth) {
  if (depth > 0)
    descend(depth - 1);
  else if (armed)
    longjmp(target, 1);
  sink++;
}

NOINLINE void protect(void) {
  if (setjmp(target) == 0)
    descend(5);
  else
    landed();
  sink = 0;
}

int main(void) {
  for (int i = 0; i < 2000; i++)
    protect();
  printf("landings %d\n", landings);
  return 0;
}
