// N fibers are alive at once. Each takes the same few hundred paths.

#include "maze.h"

#include <stdlib.h>
#include <ucontext.h>

enum { STACK = 16 * 1024, CALLS = 6000000 };
static ucontext_t home, *fibers;
static int now, walks;

static void body(void) {
  for (int i = 0; i < walks; i++) {
    seed = i % 16;
    room0(19);
  }
  swapcontext(&fibers[now], &home);
}

int main(int count, char **words) {
  int all = (int)strtol(words[count - 1], 0, 10);
  walks = CALLS / 20 / all;
  fibers = calloc(all, sizeof *fibers);
  for (now = 0; now < all; now++) {
    getcontext(&fibers[now]);
    fibers[now].uc_stack = (stack_t){.ss_sp = malloc(STACK), .ss_size = STACK};
    makecontext(&fibers[now], body, 0);
    swapcontext(&home, &fibers[now]);
  }
}
