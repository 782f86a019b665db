// Blocks that threads allocate at once, and that other threads free, add up.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread --footfall-heap %s -o prog
// RUN: ./prog && %python %S/Inputs/expect.py %s HEAP
// RUN: env FOOTFALL_OPTIONS=memory-budget=1 ./prog && %python %S/Inputs/expect.py %s HEAP
//
// HEAP: fill allocations=1600000 allocated=76800000 peak=3840000 leaked=384
// HEAP: churn allocations=800000 temporary=800000 peak=0 leaked=0

#include <pthread.h>
#include <stdlib.h>

enum { NUM_THREADS = 8, NUM_BLOCKS = 10000, NUM_ROUNDS = 20 };
static void *blocks[NUM_THREADS][NUM_BLOCKS];
static pthread_barrier_t barrier;

__attribute__((noinline)) void fill(void **own) {
  for (int i = 0; i < NUM_BLOCKS; i++)
    own[i] = malloc(48);
}

__attribute__((noinline)) void churn(void) {
  for (int i = 0; i < 5000; i++) {
    void *volatile block = malloc(16);
    free(block);
  }
}

static void *run(void *argument) {
  long number = (long)argument;
  for (int round = 1; round <= NUM_ROUNDS; round++) {
    fill(blocks[number]);
    pthread_barrier_wait(&barrier);
    for (int i = round == NUM_ROUNDS; i < NUM_BLOCKS; i++)
      free(blocks[(number + 1) % NUM_THREADS][i]);
    churn();
    pthread_barrier_wait(&barrier);
  }
  return 0;
}

int main(void) {
  pthread_t threads[NUM_THREADS];
  pthread_barrier_init(&barrier, 0, NUM_THREADS + 1);
  for (long i = 0; i < NUM_THREADS; i++)
    pthread_create(&threads[i], 0, run, (void *)i);
  for (int i = 0; i < 2 * NUM_ROUNDS; i++)
    pthread_barrier_wait(&barrier);
  for (int i = 0; i < NUM_THREADS; i++)
    pthread_join(threads[i], 0);
}
