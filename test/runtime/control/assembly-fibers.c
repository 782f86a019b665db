// A private function switches stacks in line, before it makes its first call. That
// call is still in its own fiber's context.
//
// RUN: %program
// LEVELS: -O2
// EXPECT: calls work 9
// EXPECT: edge step work 9
// EXPECT: contexts step 1

#include <stdint.h>
#define NOINLINE __attribute__((noinline))

static void *main_top, *fiber_top;
static volatile int busy = 1, sink;

static inline __attribute__((always_inline)) void change(void **from,
                                                         void **to) {
  __asm__ volatile("sub $128, %%rsp; push %%rbp; lea 1f(%%rip), %%rax\n"
                   "push %%rax; mov %%rsp, (%0); mov (%1), %%rsp\n"
                   "pop %%rax; jmp *%%rax\n"
                   "1: pop %%rbp; add $128, %%rsp"
                   : "+D"(from), "+S"(to)
                   :
                   : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11",
                     "r12", "r13", "r14", "r15", "memory", "cc");
}

NOINLINE void work(volatile int *word) { ++*word; }

NOINLINE static void step(void) {
  change(&fiber_top, &main_top);
  if (busy) {
    work(&sink);
    sink++;
  }
}

static void fiber(void) {
  for (;;)
    step();
}

NOINLINE void resume(void) {
  change(&main_top, &fiber_top);
  sink++;
}

int main(void) {
  enum { WORDS = 8192 };
  static _Alignas(16) uintptr_t stack[WORDS];
  stack[WORDS - 2] = (uintptr_t)fiber;
  fiber_top = &stack[WORDS - 2];
  for (volatile int i = 0; i < 10; i++)
    resume();
}
