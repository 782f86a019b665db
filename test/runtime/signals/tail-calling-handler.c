// A handler that ends in a tail call lands in the middle of probes, and so does
// one that the program also calls itself.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse
// UNEVEN: a handler that lands as it is being called has no events
// EXPECT: edge main bump 3000000
// EXPECT: edge on_alarm bump 3000
// EXPECT: calls on_alarm 3003000

#include <signal.h>
#include <sys/time.h>
#define NOINLINE __attribute__((noinline))

enum { SIGNALS = 3000, CALLS = 3000000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 20}};
static volatile int signals, sink;

NOINLINE static void bump(int amount) { sink += amount; }

NOINLINE void on_alarm(int sig) {
  if (sig == 0)
    return;
  if (++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
  bump(sig);
}

int main(void) {
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &soon, 0);
  for (int i = 0; i < CALLS; i++) {
    bump(i);
    on_alarm(0);
  }
  while (signals < SIGNALS)
    continue;
}
