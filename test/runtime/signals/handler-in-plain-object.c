// A handler in an object without probes calls a function that the program is
// calling all the time. Nothing in that function's own file shows it.
//
// RUN: %program
// BUILD: $CC $CFLAGS -DCALLEE -c $SRC -o callee.o
// BUILD: $PLAIN -DHANDLER -c $SRC -o handler.o
// BUILD: $CC $CFLAGS $SRC callee.o handler.o -o prog
// EXPECT: calls bump 3003000

#include <signal.h>
#include <sys/time.h>

enum { SIGNALS = 3000, CALLS = 3000000 };
extern volatile int signals, sink;
void bump(volatile int *word), arm(void);

#if defined(CALLEE)
void bump(volatile int *word) { ++*word; }
#elif defined(HANDLER)
volatile int signals, sink;

static void on_alarm(int sig) {
  (void)sig;
  bump(&sink);
  if (++signals < SIGNALS)
    arm();
}

void arm(void) {
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {.tv_usec = 5}}, 0);
}
#else
int main(void) {
  arm();
  for (int i = 0; i < CALLS; i++)
    bump(&sink);
  while (signals < SIGNALS)
    continue;
}
#endif
