// A child resumes a fiber whose stack was enciphered at the time of the fork,
// forty generations after the process that started the fiber.
//
// RUN: %program pass gcc pass+timeline
// EXPECT: edge suspend resumed 1
// EXPECT: edge fiber_main getppid 1
// EXPECT: calls generation 40
// EXPECT: files 41

#include "../Inputs/large-tree.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static ucontext_t scheduler;
static struct {
  ucontext_t context;
  char stack[64 * 1024];
} fiber;

NOINLINE void resumed(void) { sink++; }
NOINLINE void generation(void) { sink++; }

NOINLINE void suspend(void) {
  swapcontext(&fiber.context, &scheduler);
  resumed();
  sink++;
}

NOINLINE void fiber_main(void) {
  suspend();
  getppid(); // COUNT: 1
  sink++;
}

static void toggle(void) {
  for (size_t i = 0; i != sizeof fiber; i++)
    ((volatile char *)&fiber)[i] ^= 0x5a;
}

int main(void) {
  grow_tree();
  getcontext(&fiber.context);
  fiber.context.uc_stack =
      (stack_t){.ss_sp = fiber.stack, .ss_size = sizeof fiber.stack};
  fiber.context.uc_link = &scheduler;
  makecontext(&fiber.context, fiber_main, 0);
  swapcontext(&scheduler, &fiber.context);
  toggle();
  for (int i = 0, status; i < 40; i++) {
    if (fork())
      return wait(&status) < 0 || status;
    generation();
  }
  toggle();
  swapcontext(&scheduler, &fiber.context);
}
