// Makes a million guaranteed tail calls, which overflow the stack if any
// becomes an ordinary call.
//
// RUN: %program pass clang pass+timeline clang+timeline
// EXPECT: stdout sum 1500000
// EXPECT: calls ping 500001
// EXPECT: calls pong 500000
// EXPECT: calls report 1
// EXPECT: edge main ping 1
// EXPECT: edge ping pong 500000
// EXPECT: edge pong ping 500000
// EXPECT: edge main report 1

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
#define MUSTTAIL __attribute__((musttail))

static volatile long sink, rounds = 500000;

long pong(long left, long sum);

NOINLINE long ping(long left, long sum) {
  sink = left;
  if (left == 0)
    return sum;
  MUSTTAIL return pong(left, sum + 1);
}

NOINLINE long pong(long left, long sum) {
  sink = sum;
  MUSTTAIL return ping(left - 1, sum + 2);
}

NOINLINE void report(long sum) {
  printf("sum %ld\n", sum);
  sink = 0;
}

int main(void) {
  report(ping(rounds, 0));
  return 0;
}
