// A handler without probes calls, by name and through a pointer, functions that the
// program is calling all the time. So it lands in their probes, and is counted.
//
// RUN: %program
// EXPECT: calls by_name 3003000
// EXPECT: calls by_pointer 3003000

#include <signal.h>
#include <sys/time.h>

enum { SIGNALS = 3000, CALLS = 3000000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 5}};
static volatile int signals, sink;

__attribute__((noinline)) void by_name(volatile int *word) { ++*word; }
__attribute__((noinline)) void by_pointer(volatile int *word) { --*word; }
static void (*volatile callback)(volatile int *) = by_pointer;

__attribute__((no_instrument_function)) static void on_alarm(int sig) {
  (void)sig;
  if (signals % 2) {
    by_name(&sink);
    callback(&sink);
  } else {
    callback(&sink);
    by_name(&sink);
  }
  if (++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
}

int main(void) {
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &soon, 0);
  for (int i = 0; i < CALLS; i++) {
    by_name(&sink);
    by_pointer(&sink);
  }
  while (signals < SIGNALS)
    continue;
}
