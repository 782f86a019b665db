// A thread that works beside 2,000 that sleep has its samples, and the sleepers
// all have their time.
//
// RUN: %program pass
// LEVELS: -O2
// EXPECT: calls rest 2000
// EXPECT: more work.total_samples 300
// EXPECT: more rest.total_ns work.total_ns
// EXPECT: top self_running_ns work

#include <pthread.h>
#include <time.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

enum { THREADS = 2000 };
static int ends[2];
static volatile long sink;

NOINLINE static void *rest(void *unused) {
  char byte;
  sink = read(ends[0], &byte, 1);
  return unused;
}

NOINLINE void work(void) {
  for (struct timespec used = {0}; used.tv_sec < 2;
       clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used))
    for (int i = 0; i < 1000000; i++)
      sink++;
}

int main(void) {
  static pthread_t threads[THREADS];
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  if (pipe(ends))
    return 1;
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], &small, rest, 0);
  work();
  close(ends[1]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
}
