// Makes calls in an order that does not compress, and then some new contexts.

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void pick(void) { sink++; }
NOINLINE void last(void) { sink++; }

int main(void) {
  unsigned long state = 1;
  for (int i = 0; i < 30000000; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    switch (state >> 62) {
    case 0:
      pick();
      sink = 0;
      break;
    case 1:
      pick();
      sink = 1;
      break;
    case 2:
      sink = 2;
      pick();
      break;
    default:
      sink += 3;
      pick();
      sink += 4;
    }
  }
  last();
  puts("done");
}
