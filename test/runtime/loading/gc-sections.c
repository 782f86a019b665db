// Links only if --gc-sections can still drop a dead function that calls an
// undefined one.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: $CC $CFLAGS -ffunction-sections -fdata-sections $SRC -o prog -Wl,--gc-sections
// EXPECT: stdout total 64
// EXPECT: calls live_code 64
// EXPECT: edge main live_code 64

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int total;

void never_defined(void);

NOINLINE void dead_code(void) {
  never_defined();
  total = -1;
}

NOINLINE void live_code(void) { total++; }

int main(void) {
  for (int i = 0; i < 64; i++)
    live_code();
  printf("total %d\n", total);
  return 0;
}
