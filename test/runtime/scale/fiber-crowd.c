// One thread starts 3,000 fibers, which take the same paths, and pause deep in
// one of them. Two threads then run them at once. The fibers share their nodes,
// which would not fit otherwise, and no count is lost.
//
// RUN: %program pass gcc
// START: FOOTFALL_OPTIONS=memory-budget=4M ./prog
// EXPECT: calls fiber_main 3000
// EXPECT: calls bottom 90000
// EXPECT: calls pause_fiber 6000
// EXPECT: calls work 6000000
// EXPECT: edge pause_fiber work 6000000
// EXPECT: path fiber_main;explore;room0;bottom 9000

#include "Inputs/maze.h"

#include <pthread.h>
#include <ucontext.h>

enum { FIBERS = 3000, STACK = 16 * 1024 };
static ucontext_t fibers[FIBERS], homes[FIBERS];
static char stacks[FIBERS][STACK];

NOINLINE static void bottom(void) { sink++; }
NOINLINE static void work(volatile long *counter) { ++*counter; }

NOINLINE void pause_fiber(int id) {
  volatile long counter = 0;
  swapcontext(&fibers[id], &homes[id]);
  for (int i = 0; i < 1000; i++)
    work(&counter); // COUNT: 6000000
}

NOINLINE static void serve(int id) {
  pause_fiber(id);
  asm volatile("");
}

/// It has the addresses of one thread's variables.
NOINLINE static void explore(int depth) {
  seed = depth;
  room0(depth, bottom);
}

NOINLINE void fiber_main(int id) {
  for (int round = 0; round < 3; round++) {
    for (int depth = 0; depth < 10; depth++)
      explore(depth);
    if (round < 2)
      serve(id);
  }
}

static void *run_half(void *first) {
  for (int id = (int)(long)first; id < FIBERS; id += 2)
    swapcontext(&homes[id], &fibers[id]);
  return 0;
}

int main(void) {
  for (int id = 0; id < FIBERS; id++) {
    getcontext(&fibers[id]);
    fibers[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = STACK};
    fibers[id].uc_link = &homes[id];
    makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
    swapcontext(&homes[id], &fibers[id]);
  }
  for (long round = 0; round < 2; round++) {
    pthread_t other;
    pthread_create(&other, 0, run_half, (void *)round);
    run_half((void *)(1 - round));
    pthread_join(other, 0);
  }
}
