// An ifunc resolver and its helper run during relocation, before any
// constructor.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: $CC $CFLAGS $SRC -o prog -Wl,-z,now
// EXPECT: stdout total 15150
// EXPECT: calls scale_triple 100
// EXPECT: edge main scale_triple 100
// EXPECT: calls wants_triple 1
// EXPECT: absent scale

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, prefer_triple = 1;

NOINLINE int scale_double(int x) { return sink = 2 * x; }
NOINLINE int scale_triple(int x) { return sink = 3 * x; }
NOINLINE int wants_triple(void) { return prefer_triple; }

NOINLINE void *pick_scale(void) {
  return wants_triple() ? (void *)scale_triple : (void *)scale_double;
}

int scale(int x) __attribute__((ifunc("pick_scale")));

int main(void) {
  int total = 0;
  for (int i = 1; i <= 100; i++)
    total += scale(i);
  printf("total %d\n", total);
  return 0;
}
