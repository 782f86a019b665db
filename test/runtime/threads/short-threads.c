// Starts and joins 1500 short threads, ten at a time.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: stdout total 6000
// EXPECT: calls thread_main 1500
// EXPECT: calls work 6000
// EXPECT: edge thread_main work 6000

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

enum { BATCHES = 150, WIDTH = 10 };
static atomic_int total;

NOINLINE void work(void) { total++; }

NOINLINE void *thread_main(void *arg) {
  for (int i = 0; i < 4; i++)
    work();
  return arg;
}

int main(void) {
  for (int batch = 0; batch < BATCHES; batch++) {
    pthread_t threads[WIDTH];
    for (int i = 0; i < WIDTH; i++)
      if (pthread_create(&threads[i], NULL, thread_main, NULL))
        return 1;
    for (int i = 0; i < WIDTH; i++)
      pthread_join(threads[i], NULL);
  }
  printf("total %d\n", total);
  return 0;
}
