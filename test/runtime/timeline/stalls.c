// More threads than the keeper can keep up with, and signals that land in the middle
// of events. The threads wait, and no event is lost.
//
// RUN: %program pass+timeline gcc+timeline
// LEVELS: -O2
// START: ./prog; footfall replay --json --depth 4 --min-duration 1us | grep -c -m1 '"stall":true'
// EXPECT: stdout 1
// EXPECT: replayed step 12002000
// EXPECT: replayed on_alarm 2000

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#define NOINLINE __attribute__((noinline))

enum { THREADS = 12, STEPS = 1000000, SIGNALS = 2000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 50}};
static volatile int signals;

NOINLINE void step(volatile int *counter) { ++*counter; }

NOINLINE void on_alarm(int sig) {
  step(&sig);
  if (++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
}

NOINLINE void *worker(void *unused) {
  volatile int counter = 0;
  for (int i = 0; i < STEPS; i++)
    step(&counter);
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  sigset_t alarm, old;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  signal(SIGALRM, on_alarm);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, worker, 0);
  pthread_sigmask(SIG_BLOCK, &alarm, &old);
  setitimer(ITIMER_REAL, &soon, 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
  pthread_sigmask(SIG_SETMASK, &old, 0);
  while (signals < SIGNALS)
    continue;
}
