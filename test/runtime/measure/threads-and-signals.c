// Threads race to make the same metrics, and signals interrupt them as they
// add. One handler has no probes, and so adds to the node that it interrupts.
//
// RUN: %program pass gcc pass+timeline
// BUILD: $PLAIN -DPLAIN -I$(dirname $(command -v footfall))/../include -c $SRC -o plain.o
// BUILD: $CC $CFLAGS -pthread $SRC plain.o -o prog
// EXPECT: metric rows 4001000
// EXPECT: amount rows on_alarm 500
// EXPECT: metric name0 4
// EXPECT: amount name499 work 4

#include <footfall.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

enum { THREADS = 4, CALLS = 1000000, SIGNALS = 1000 };
static const struct itimerval soon = {.it_value = {.tv_usec = 30}};
extern const char rows[];
extern volatile int signals;
void on_alarm(int), on_alarm_plain(int);

#ifdef PLAIN
void on_alarm_plain(int sig) {
  footfall_count(rows, 1);
  signal(sig, on_alarm);
  if (++signals < SIGNALS)
    setitimer(ITIMER_REAL, &soon, 0);
}
#else
const char rows[] = "rows";
volatile int signals;
static pthread_barrier_t start;

void on_alarm(int sig) {
  footfall_count(rows, 1);
  signal(sig, on_alarm_plain);
  ++signals;
  setitimer(ITIMER_REAL, &soon, 0);
}

__attribute__((noinline)) void *work(void *unused) {
  pthread_barrier_wait(&start);
  for (int i = 0; i < 500; i++) {
    char name[16];
    sprintf(name, "name%d", i);
    footfall_count(name, 1);
  }
  for (int i = 0; i < CALLS; i++)
    footfall_count(rows, 1);
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&start, 0, THREADS);
  for (int i = 1; i < THREADS; i++)
    pthread_create(&threads[i], 0, work, 0);
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &soon, 0);
  work(0);
  while (signals < SIGNALS)
    continue;
  for (int i = 1; i < THREADS; i++)
    pthread_join(threads[i], 0);
  return 0;
}
#endif
