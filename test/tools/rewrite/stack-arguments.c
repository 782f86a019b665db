// A tail call that a probe has to outlive still passes all its arguments.
//
// RUN: %program clang gcc
// EXPECT: stdout a b c d e f g
// EXPECT: edge through_pointer sum 1

#include <assert.h>
#include <ucontext.h>
#include <unistd.h>

typedef const char *word;
static volatile long total;

__attribute__((noinline)) void sum(long a, long b, long c, long d, long e,
                                   long f, long g, long h) {
  total = a + b + c + d + e + f + g * 10 + h * 100;
}

void through_pointer(long a, long b, long c, long d, long e, long f, long g,
                     long h) {
  sum(a, b, c, d, e, f, h, g);
}

int replace(word a, word b, word c, word d, word e, word f, word g, word h,
            word i, word j) {
  return execl(a, b, c, d, e, f, g, h, i, j);
}
int (*volatile replacer)(word, word, word, word, word, word, word, word, word,
                         word) = replace;

int main(void) {
  static char stack[1 << 16];
  ucontext_t home, fiber;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &home;
  makecontext(&fiber, (void (*)(void))through_pointer, 8, 1L, 1L, 1L, 1L, 1L,
              1L, 2L, 3L);
  swapcontext(&home, &fiber);
  assert(total == 236);
  replacer("/bin/echo", "echo", "a", "b", "c", "d", "e", "f", "g", 0);
  return 1;
}
