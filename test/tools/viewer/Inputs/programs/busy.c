// Works for a tenth of a second of processor time, which gprof's timer counts.

#include <time.h>

static volatile int sink;

__attribute__((noinline)) void work(void) {
  while (clock() < CLOCKS_PER_SEC / 10)
    for (int i = 0; i < 1000000; i++)
      sink = i;
}

int main(void) {
  work();
  return 0;
}
