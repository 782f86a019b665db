// Bursts of short calls that fill many chunks of a timeline, between waits that
// fill none.

#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int sink;

APART void leaf(void) { sink = 1; }

APART void branch(int depth) {
  for (int i = 0; i < 3; i++)
    depth ? branch(depth - 1) : leaf();
  sink = 2;
}

APART void burst(int depth) {
  branch(depth);
  sink = 3;
}

int main(void) {
  for (int i = 0; i < 60; i++) {
    burst(i * 7 % 12);
    if (i % 9 == 0)
      usleep(2000);
  }
}
