// Frames without a gap lose their paths if they are copied in a way that the
// rewriter cannot see. The calls are still exact, and the profile says that it
// is incomplete. A function that reads its return address has no gap.
//
// RUN: %program gcc
// EXPECT: complete false
// EXPECT: edge left step 5
// EXPECT: edge right step 5

#include <ucontext.h>

enum { SIZE = 1 << 15 };
static _Alignas(16) char stack[SIZE], saved[2][SIZE];
static ucontext_t home, fibers[2];
volatile int sink;
void *volatile caller;

static void copy(volatile char *to, const char *from) {
  for (int i = 0; i < SIZE; i++)
    to[i] = from[i];
}

__attribute__((noinline)) void step(void) { sink++; }

void left(void) {
  for (caller = __builtin_return_address(0);; step())
    swapcontext(&fibers[0], &home);
}

void right(void) {
  for (caller = __builtin_return_address(0);; step())
    swapcontext(&fibers[1], &home);
}

int main(void) {
  for (int turn = 0; turn < 12; turn++) {
    int i = turn % 2;
    copy(stack, saved[i]);
    if (turn < 2) {
      getcontext(&fibers[i]);
      fibers[i].uc_stack = (stack_t){stack, 0, SIZE};
      makecontext(&fibers[i], i ? right : left, 0);
    }
    swapcontext(&home, &fibers[i]);
    copy(saved[i], stack);
  }
}
