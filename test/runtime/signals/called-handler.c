// The program calls its own handler all the time, so signals land in that very
// function's probes. Every entry is counted.
//
// RUN: %program pass clang gcc
// EXPECT: calls on_alarm 3003000

#include <signal.h>
#include <sys/time.h>

enum { SIGNALS = 3000, CALLS = 3000000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 5}};
static volatile int signals;

__attribute__((noinline)) void on_alarm(int sig) {
  if (sig && ++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
}

int main(void) {
  static volatile int none;
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &soon, 0);
  for (int i = 0; i < CALLS; i++)
    on_alarm(none);
  while (signals < SIGNALS)
    continue;
}
