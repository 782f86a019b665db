// Threads take turns to allocate and free at random. The peak, and each
// function's part of it, are those that the program works out for itself.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread --footfall-heap %s -o prog
// RUN: ./prog 1 > facts && %python %S/Inputs/expect.py facts HEAP
// RUN: ./prog 2 > facts && %python %S/Inputs/expect.py facts HEAP
// RUN: ./prog 3 > facts && %python %S/Inputs/expect.py facts HEAP
// RUN: ./prog 4 > facts && %python %S/Inputs/expect.py facts HEAP

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUM_THREADS = 4, NUM_PLACES = 64, NUM_TURNS = 3000, LONGEST_TURN = 9 };
static struct {
  void *block;
  long size, kind;
} places[NUM_PLACES];
static long live[2], at_peak[2];
static pthread_barrier_t barrier;
static unsigned seed;

__attribute__((noinline)) void make_even(void **to, long size) {
  *to = malloc(size);
}

__attribute__((noinline)) void make_odd(void **to, long size) {
  *to = calloc(1, size);
}

static void step(void) {
  int at = rand_r(&seed) % NUM_PLACES;
  if (places[at].block) {
    free(places[at].block);
    places[at].block = 0;
    live[places[at].kind] -= places[at].size;
    return;
  }
  places[at].kind = rand_r(&seed) % 2;
  places[at].size = 1 + rand_r(&seed) % 1000;
  (places[at].kind ? make_odd : make_even)(&places[at].block, places[at].size);
  live[places[at].kind] += places[at].size;
  if (live[0] + live[1] > at_peak[0] + at_peak[1]) {
    at_peak[0] = live[0];
    at_peak[1] = live[1];
  }
}

static void *run(void *number) {
  pthread_barrier_wait(&barrier);
  for (int turn = 0; turn < NUM_TURNS; turn++) {
    if (turn % NUM_THREADS == (long)number)
      for (int left = rand_r(&seed) % LONGEST_TURN; left; left--)
        step();
    pthread_barrier_wait(&barrier);
  }
  return 0;
}

int main(int argc, char **argv) {
  pthread_t threads[NUM_THREADS];
  seed = atoi(argv[argc - 1]);
  setvbuf(stdout, 0, _IONBF, 0);
  pthread_barrier_init(&barrier, 0, NUM_THREADS);
  for (long i = 0; i < NUM_THREADS; i++)
    pthread_create(&threads[i], 0, run, (void *)i);
  for (int i = 0; i < NUM_THREADS; i++)
    pthread_join(threads[i], 0);
  printf("HEAP: make_even peak=%ld leaked=%ld\n", at_peak[0], live[0]);
  printf("HEAP: make_odd peak=%ld leaked=%ld\n", at_peak[1], live[1]);
}
