// Indirect calls that change their target all the time, and so get tables: in a
// loop, outside one, and in rare code. At -Os, targets share their tables' places.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: $CC $CFLAGS $SRC -o prog
// BUILD: $CC $CFLAGS -Os $SRC -o small
// START: ./prog && ./small
// EXPECT: edge in_loop step000 2000
// EXPECT: edge in_loop step123 2000
// EXPECT: edge in_loop step333 2000
// EXPECT: edge alone step001 2000
// EXPECT: edge alone step332 2000
// EXPECT: edge seldom step002 2000
// EXPECT: edge seldom step331 2000
// EXPECT: calls step000 6000
// EXPECT: calls step213 6000

#define NOINLINE __attribute__((noinline))

#define FOUR(M, n) M(n##0) M(n##1) M(n##2) M(n##3)
#define SIXTEEN(M, n) FOUR(M, n##0) FOUR(M, n##1) FOUR(M, n##2) FOUR(M, n##3)
#define EACH(M) SIXTEEN(M, 0) SIXTEEN(M, 1) SIXTEEN(M, 2) SIXTEEN(M, 3)
#define DEFINE(n)                                                              \
  static void step##n(volatile int *to) { *to = 1##n; }
#define LIST(n) step##n,

EACH(DEFINE)
static void (*volatile steps[])(volatile int *) = {EACH(LIST)};
static volatile int sink, count = 64, rounds = 1000;

NOINLINE void in_loop(void) {
  for (int i = 0; i < count; i++)
    steps[i](&sink);
}

NOINLINE void alone(int i) {
  steps[i](&sink);
  sink = 0;
}

NOINLINE __attribute__((cold)) void seldom(int i) {
  steps[i](&sink);
  sink = 1;
}

int main(void) {
  for (int round = 0; round < rounds; round++) {
    in_loop();
    for (int i = 0; i < count; i++) {
      alone(i);
      seldom(i);
    }
  }
}
