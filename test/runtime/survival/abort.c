// Dies of SIGABRT in a nested call; the status and the calls made so far must
// both survive.
//
// RUN: %program pass clang gcc pass+timeline
// REQUIRES: exit-status
// EXPECT: exit 134
// EXPECT: stdout done 500
// EXPECT: calls work 500
// EXPECT: calls give_up 1
// EXPECT: edge main work 500
// EXPECT: edge main give_up 1
// EXPECT: complete false
// EXPECT: endings signal:6

#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

static volatile int done;

NOINLINE void work(void) { done++; }

NOINLINE void give_up(void) {
  printf("done %d\n", done);
  fflush(stdout);
  abort();
}

int main(void) {
  for (int i = 0; i < 500; i++)
    work();
  give_up();
}
