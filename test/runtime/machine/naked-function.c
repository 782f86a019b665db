// A naked function reads all six argument registers and returns by itself; it
// must be left untouched.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout total 1111155
// EXPECT: calls use_naked 10
// EXPECT: calls record 10
// EXPECT: edge main use_naked 10
// EXPECT: edge use_naked record 10

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile long total;

NOINLINE __attribute__((naked)) long sum_six(long a, long b, long c, long d,
                                             long e, long f) {
  __asm__("lea (%rdi,%rsi), %rax\n"
          "add %rdx, %rax\n"
          "add %rcx, %rax\n"
          "add %r8, %rax\n"
          "add %r9, %rax\n"
          "ret");
}

NOINLINE void record(long value) { total += value; }

NOINLINE void use_naked(long i) {
  record(sum_six(i, 10, 100, 1000, 10000, 100000));
  total++;
}

int main(void) {
  for (long i = 0; i < 10; i++)
    use_naked(i);
  printf("total %ld\n", total);
  return 0;
}
