// Eight threads take turns on one core. Those that are only ready to run are not
// counted as running.
//
// RUN: %program pass
// LEVELS: -O2
// EXPECT: more work.self_waiting_ns work.self_running_ns

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>

static volatile long sink;

void *work(void *unused) {
  for (int i = 0; i < 30000000; i++)
    sink++;
  return unused;
}

int main(void) {
  cpu_set_t one;
  pthread_t threads[8];
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  for (int i = 0; i < 8; i++)
    pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 8; i++)
    pthread_join(threads[i], 0);
}
