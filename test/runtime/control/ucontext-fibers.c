// Round-robins three ucontext fibers that each switch away from inside nested
// calls.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout finished 3 total 600
// EXPECT: calls resume 303
// EXPECT: calls step 300
// EXPECT: calls suspend 300
// EXPECT: calls add 300
// EXPECT: edge main resume 303
// EXPECT: edge fiber_main step 300
// EXPECT: edge step suspend 300
// EXPECT: edge step add 300

#include <stdio.h>
#include <ucontext.h>
#define NOINLINE __attribute__((noinline))

enum { FIBERS = 3, STEPS = 100, STACK = 256 * 1024 };
static ucontext_t scheduler, fibers[FIBERS];
static char stacks[FIBERS][STACK];
static volatile int sink, total, finished;

NOINLINE void add(int amount) { total += amount; }

NOINLINE void suspend(int id) {
  swapcontext(&fibers[id], &scheduler);
  sink = id;
}

NOINLINE void step(int id) {
  suspend(id);
  add(id + 1);
  sink = id;
}

NOINLINE void fiber_main(int id) {
  for (int i = 0; i < STEPS; i++)
    step(id);
  finished++;
}

NOINLINE void resume(int id) {
  swapcontext(&scheduler, &fibers[id]);
  sink = id;
}

int main(void) {
  for (int id = 0; id < FIBERS; id++) {
    getcontext(&fibers[id]);
    fibers[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = STACK};
    fibers[id].uc_link = &scheduler;
    makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
  }
  for (int i = 0; i < FIBERS * (STEPS + 1); i++)
    resume(i % FIBERS);
  printf("finished %d total %d\n", finished, total);
  return 0;
}
