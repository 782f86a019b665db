// Passes and returns 256-bit vectors, whose upper halves are lost if a hook
// saves only xmm; needs AVX.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// REQUIRES: avx
// BUILD: $CC $CFLAGS -mavx $SRC -o prog
// EXPECT: stdout wrong lanes 0
// EXPECT: calls multiply_add 50000
// EXPECT: edge main multiply_add 50000

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

typedef double vector __attribute__((vector_size(32)));
static volatile int sink;

NOINLINE vector multiply_add(vector a, vector b, vector c) {
  sink++;
  return a * b + c;
}

int main(void) {
  int wrong = 0;
  for (int i = 1; i <= 50000; i++) {
    vector a = {i, i + 1, i + 2, i + 3};
    vector result = multiply_add(a, a, a);
    for (int lane = 0; lane < 4; lane++)
      wrong += result[lane] != a[lane] * (a[lane] + 1);
  }
  printf("wrong lanes %d\n", wrong);
  return wrong != 0;
}
