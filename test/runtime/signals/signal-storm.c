// Delivers exactly 2000 rapid timer signals whose handler calls the function
// being interrupted.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse gcc+coarse
// EXPECT: stdout main 1000000 handler 2000
// EXPECT: calls bump 1002000
// EXPECT: edge main bump 1000000
// EXPECT: edge on_alarm bump 2000

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#define NOINLINE __attribute__((noinline))

enum { SIGNALS = 2000, CALLS = 1000000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 30}};
static volatile int sink, signals, from_main, from_handler;

NOINLINE void bump(volatile int *counter) { ++*counter; }

NOINLINE void on_alarm(int sig) {
  bump(&from_handler);
  if (++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, NULL);
  sink = sig;
}

int main(void) {
  struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_RESTART};
  if (sigaction(SIGALRM, &action, NULL) || setitimer(ITIMER_REAL, &soon, NULL))
    return 1;
  for (int i = 0; i < CALLS; i++)
    bump(&from_main);
  while (signals < SIGNALS)
    continue;
  printf("main %d handler %d\n", from_main, from_handler);
  return 0;
}
