// Four threads call one function at the same time, so unsynchronised counters
// lose updates.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: stdout total 2000000
// EXPECT: calls bump 2000000
// EXPECT: edge thread_main bump 2000000

#include <pthread.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

enum { THREADS = 4, CALLS = 500000 };
static pthread_barrier_t start;

NOINLINE void bump(volatile long *counter) { ++*counter; }

NOINLINE void *thread_main(void *result) {
  volatile long counter = 0;
  pthread_barrier_wait(&start);
  for (int i = 0; i < CALLS; i++)
    bump(&counter);
  *(long *)result = counter;
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  long results[THREADS], total = 0;
  pthread_barrier_init(&start, NULL, THREADS);
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, thread_main, &results[i]))
      return 1;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    total += results[i];
  }
  printf("total %ld\n", total);
  return 0;
}
