// A handler that a filter leaves without probes calls a function of another file,
// which the program is calling all the time. Every entry is counted.
//
// RUN: %program
// BUILD: $CC $CFLAGS --footfall-exclude=on_alarm -DCALLEE -c $SRC -o callee.o
// BUILD: $CC $CFLAGS --footfall-exclude=on_alarm $SRC callee.o -o prog
// EXPECT: calls bump 3003000

#include <signal.h>
#include <sys/time.h>

void bump(volatile int *word);

#ifdef CALLEE
void bump(volatile int *word) { ++*word; }
#else
enum { SIGNALS = 3000, CALLS = 3000000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 5}};
static volatile int signals, sink;

static void on_alarm(int sig) {
  (void)sig;
  bump(&signals);
  if (signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
}

int main(void) {
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &soon, 0);
  for (int i = 0; i < CALLS; i++)
    bump(&sink);
  while (signals < SIGNALS)
    continue;
}
#endif
