// A threaded interpreter whose indirect branches have control-flow edges that
// cannot be split.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout total 13000
// EXPECT: calls interpret 1
// EXPECT: calls do_add 3000
// EXPECT: calls do_mix 1000
// EXPECT: edge interpret do_add 3000
// EXPECT: edge interpret do_mix 1000

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

enum { ADD, MIX, LOOP, HALT };
static const volatile unsigned char program[] = {ADD, MIX, ADD, LOOP, HALT};
static volatile int total;

NOINLINE void do_add(void) { total += 1; }
NOINLINE void do_mix(void) { total += 10; }

NOINLINE int interpret(int rounds) {
  static void *const labels[] = {&&add, &&mix, &&loop, &&halt};
  int pc = 0;
  goto *labels[program[pc++]];
mix:
  do_mix(); /* falls through */
add:
  do_add();
  goto *labels[program[pc++]];
loop:
  if (--rounds > 0)
    pc = 0;
  goto *labels[program[pc++]];
halt:
  return total;
}

int main(void) {
  printf("total %d\n", interpret(1000));
  return 0;
}
