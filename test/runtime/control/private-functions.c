// A function that takes its slot in a register keeps its arguments, its tail calls
// and its labels, and is counted on a path that makes no call. That holds if its
// bitcode is optimised again, and with link-time optimisation.
//
// RUN: %program pass pass+timeline
// RUN: %program pass+coarse
// LEVELS: -O2
// BUILD: $CC $CFLAGS $SRC -o prog
// BUILD: $CC $CFLAGS -DSHALLOW -emit-llvm -c $SRC -o prog.bc
// BUILD: $CC $CFLAGS prog.bc -o again
// BUILD: $CC $CFLAGS -flto -fuse-ld=lld $SRC -o whole
// START: ./prog && ./again && ./whole
// EXPECT: edge main sometimes 300
// EXPECT: edge sometimes strtol 90
// EXPECT: edge ping pong 2000010
// EXPECT: edge pong ping 2000010
// EXPECT: edge main jumps 300

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

#ifdef SHALLOW
static volatile long depth = 10;
#else
static volatile long depth = 1000000;
#endif
static volatile long sink, one = 1;
static const char *volatile digits = "12";

NOINLINE static long pong(long n, long a, long b, long c, long d, long e);

NOINLINE static long ping(long n, long a, long b, long c, long d, long e) {
  return n ? pong(n, b, c, d, e, a + 1) : a + b + c + d + e;
}
NOINLINE static long pong(long n, long a, long b, long c, long d, long e) {
  return ping(n - 1, b, c, d, e, a);
}

NOINLINE static long sometimes(int i) {
  if (i % 10)
    return one;
  return strtol(digits, 0, 10) + strtol(digits, 0, 8) + strtol(digits, 0, 16);
}

NOINLINE static long jumps(int i) {
  static void *const labels[] = {&&even, &&odd};
  goto *labels[i % 2];
even:
  return sink;
odd:
  return one;
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < 100; i++)
    sum += sometimes(i) + jumps(i);
  return sum != 90 + 10 * 40 + 50 ||
         ping(depth, one, one, one, one, one) != depth + 5;
}
