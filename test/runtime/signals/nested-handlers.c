// A handler is interrupted by itself, thousands of times, in the middle of its
// probes.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: calls on_alarm 3000
// EXPECT: calls bump 30000000
// EXPECT: edge on_alarm bump 30000000
// EXPECT: edge bump on_alarm 0
// EXPECT: edge on_alarm on_alarm 0

#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

enum { SIGNALS = 3000, CALLS = 10000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 10}};
static atomic_int signals;
static volatile int sink;

__attribute__((noinline)) void bump(void) { sink++; }

void on_alarm(int sig) {
  // Every other one starts the next at once, so they nest only two deep.
  if (++signals % 2)
    setitimer(ITIMER_REAL, &soon, 0);
  for (int i = 0; i < CALLS; i++)
    bump();
  sink = sig;
}

int main(void) {
  sigaction(SIGALRM,
            &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_NODEFER},
            0);
  while (signals < SIGNALS) {
    raise(SIGALRM);
    while (signals % 2)
      continue;
  }
}
