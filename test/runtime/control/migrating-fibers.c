// Starts every fiber on one thread, then has two threads run them at once. The
// fibers share their calling context, so they must not share its counters.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse gcc+coarse
// EXPECT: calls fiber_main 4
// EXPECT: calls work 8000000
// EXPECT: edge fiber_main work 8000000
// EXPECT: calls pause_fiber 8

#include <pthread.h>
#include <ucontext.h>
#define NOINLINE __attribute__((noinline))

enum { FIBERS = 4, CALLS = 1000000, STACK = 64 * 1024 };
static ucontext_t fibers[FIBERS], homes[FIBERS];
static char stacks[FIBERS][STACK];
static pthread_barrier_t start;

NOINLINE static void work(volatile long *counter) { ++*counter; }
NOINLINE void pause_fiber(int id) { swapcontext(&fibers[id], &homes[id]); }
NOINLINE void resume(int id) { swapcontext(&homes[id], &fibers[id]); }

NOINLINE void fiber_main(int id) {
  volatile long counter = 0;
  for (int round = 0; round < 2; round++) {
    pause_fiber(id);
    for (int i = 0; i < CALLS; i++)
      work(&counter); // COUNT: 8000000
  }
}

static void *run_half(void *first) {
  pthread_barrier_wait(&start);
  for (int id = (int)(long)first; id < FIBERS; id += 2)
    resume(id);
  return 0;
}

int main(void) {
  for (int id = 0; id < FIBERS; id++) {
    getcontext(&fibers[id]);
    fibers[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = STACK};
    fibers[id].uc_link = &homes[id];
    makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
    resume(id);
  }
  pthread_barrier_init(&start, 0, 2);
  for (long round = 0; round < 2; round++) {
    pthread_t other;
    pthread_create(&other, 0, run_half, (void *)round);
    run_half((void *)(1 - round));
    pthread_join(other, 0);
  }
}
