// Assembly reaches a static function by its name, which the compiler does not see.
//
// RUN: %program
// EXPECT: calls bump 3

#include <stdio.h>

static volatile int sink;
__attribute__((noinline)) static void bump(void) { sink++; }

void other_name(void);
__asm__(".globl other_name\n.set other_name, bump");

int main(void) {
  bump();
  fflush(stdout);
  other_name();
  other_name();
}
