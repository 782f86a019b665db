// A guaranteed tail call is a call, even to what is usually expanded in line.
//
// RUN: %program pass clang pass+timeline clang+timeline
// BUILD: $CC $CFLAGS $SRC -o prog -lm
// EXPECT: edge root sqrt 1

#include <math.h>
#define MUSTTAIL __attribute__((musttail))

static volatile double input = 16;

__attribute__((noinline)) double root(double x) { MUSTTAIL return sqrt(x); }

int main(void) { return root(input) != 4; }
