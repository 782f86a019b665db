// A child of a large tree resumes frames that are not above its cursor: those of
// folded recursion, of the stack that it switched from, and of fibers that are
// kept in odd places. Then it is killed, and its counts are all there.
//
// RUN: %program pass clang gcc pass+timeline
// RUN: %program pass+coarse
// START: sh $INPUTS/children-within.sh 4k ./prog
// EXPECT: stdout too large: 0
// EXPECT: edge suspend resumed 4
// EXPECT: edge ping resumed 3
// EXPECT: edge pong resumed 2
// EXPECT: edge main resumed 1
// EXPECT: calls leaf 100010
// EXPECT: endings exit:0 killed
// EXPECT: complete false

#include "../Inputs/large-tree.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { PLAIN, SHARED, PROTECTED, COPIED, FORKING, FIBERS, STACK = 64 * 1024 };

static ucontext_t scheduler, fibers[FIBERS];
static char *stacks[FIBERS];
static volatile int rounds = 2;

NOINLINE void resumed(void) {
  leaf(); // COUNT: 10
  sink++;
}

NOINLINE void suspend(int id) {
  swapcontext(&fibers[id], &scheduler);
  resumed();
  sink++;
}

NOINLINE void fiber_main(int id) {
  if (id != FORKING) {
    suspend(id);
  } else if (fork()) {
    wait(0);
    exit(0);
  }
  sink++;
}

NOINLINE void start(int id) {
  stacks[id] =
      mmap(0, STACK, PROT_READ | PROT_WRITE,
           MAP_ANONYMOUS | (id == SHARED ? MAP_SHARED : MAP_PRIVATE), -1, 0);
  getcontext(&fibers[id]);
  fibers[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = STACK};
  fibers[id].uc_link = &scheduler;
  makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
  swapcontext(&scheduler, &fibers[id]);
  sink++;
}

NOINLINE void pong(int depth);

NOINLINE void ping(int depth) {
  if (depth)
    pong(depth - 1);
  else
    start(FORKING);
  resumed();
  sink++;
}

NOINLINE void pong(int depth) {
  ping(depth);
  resumed();
  sink++;
}

int main(void) {
  grow_tree();
  for (int id = 0; id != FORKING; id++)
    start(id);
  mprotect(stacks[PROTECTED], STACK, PROT_NONE);
  char *copy = memcpy(malloc(STACK), stacks[COPIED], STACK);
  explicit_bzero(stacks[COPIED], STACK);

  ping(rounds);

  mprotect(stacks[PROTECTED], STACK, PROT_READ | PROT_WRITE);
  memcpy(stacks[COPIED], copy, STACK);
  for (int id = 0; id != FORKING; id++)
    swapcontext(&scheduler, &fibers[id]);
  resumed();
  raise(SIGKILL);
}
