// Code that is not position-independent finds each function's descriptor.
//
// RUN: %program pass
// BUILD: $CC $CFLAGS -fno-pic -no-pie $SRC -o prog
// EXPECT: edge main outer 1
// EXPECT: edge outer inner 2

#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE static void inner(void) { sink++; }
NOINLINE void outer(void) { inner(), inner(), sink++; }

int main(void) {
  outer();
  return 0;
}
