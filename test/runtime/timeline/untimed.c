// Small loop-free functions can be left out of the timeline, and are still counted.
//
// RUN: %program pass+timeline gcc+timeline
// BUILD: $CC $CFLAGS --footfall-untimed-below=40 $SRC -o prog
// UNEVEN: that is the point
// EXPECT: calls tiny 30
// EXPECT: replayed tiny 0
// EXPECT: calls wrapper 10
// EXPECT: replayed wrapper 0
// EXPECT: replayed loop 10
// EXPECT: replayed calls_out 10
// EXPECT: replayed getppid 10

#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, two = 2;

NOINLINE void tiny(void) { sink++; }
NOINLINE void wrapper(void) { tiny(); }
NOINLINE void calls_out(void) { sink = getppid(); }

NOINLINE void loop(void) {
  for (int i = 0; i < two; i++)
    tiny();
}

int main(void) {
  for (int i = 0; i < 10; i++) {
    wrapper();
    loop();
    calls_out();
  }
}
