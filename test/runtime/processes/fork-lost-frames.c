// A child resumes an inherited fiber, which calls only a library. If its keeper
// has been killed, the report says that those calls are lost. Otherwise they are
// there, and so is the name of an indirect callee that the parent had called.
//
// RUN: %program pass
// START: for how in kept killed both; do FOOTFALL_OPTIONS=output=$how/ ./prog $how
// START:   echo "$how $(footfall report $how | grep -c 'not counted')"; done
// START: footfall function getppid kept | tr -s ' '
// START: footfall report --all $(ls kept/* | sort -t. -k2n | tail -1) | grep -ow qsort
// NOT LIGHT: it is about a callback's caller
// EXPECT: stdout kept 0
// EXPECT: stdout killed 1
// EXPECT: stdout both 1
// EXPECT: stdout calls 1,000
// EXPECT: stdout qsort
// EXPECT: complete false

#include "../Inputs/keeper.h"

#include <sys/wait.h>
#include <ucontext.h>

static ucontext_t scheduler, fiber;
static char stack[64 * 1024];
static void (*volatile sort)(void *, size_t, size_t, __compar_fn_t) = qsort;
static volatile int sink, forked;
static pid_t child;

static void fiber_main(void) {
  swapcontext(&fiber, &scheduler);
  for (int i = 0; i < 1000; i++)
    sink = getppid();
}

static int split(const void *a, const void *b) {
  if (!forked++)
    child = fork();
  return a != b;
}

int main(int argc, char **argv) {
  int items[3] = {0};
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, fiber_main, 0);
  swapcontext(&scheduler, &fiber);
  sort(items, 3, sizeof *items, split);
  if (child)
    return wait(0) < 0;
  if (strcmp(argv[argc - 1], "kept") != 0)
    kill(keeper(), SIGKILL);
  swapcontext(&scheduler, &fiber);
  if (!strcmp(argv[argc - 1], "both"))
    raise(SIGKILL);
}
