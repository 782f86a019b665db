// Passes variadic integers and doubles in registers and on the stack, which
// relies on %al at entry.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout wrong 0
// EXPECT: calls sum_pairs 10000
// EXPECT: calls sum_list 10000
// EXPECT: edge main sum_pairs 10000
// EXPECT: edge sum_pairs sum_list 10000

#include <stdarg.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE double sum_list(int pairs, va_list args) {
  double sum = 0;
  for (int i = 0; i < pairs; i++) {
    sum += va_arg(args, int);
    sum += va_arg(args, double);
  }
  return sum;
}

NOINLINE double sum_pairs(int pairs, ...) {
  va_list args;
  va_start(args, pairs);
  double sum = sum_list(pairs, args);
  va_end(args);
  sink = pairs;
  return sum;
}

int main(void) {
  int wrong = 0;
  for (int i = 0; i < 10000; i++) {
    double x = i + 0.5;
    wrong += sum_pairs(10, 1, x, 2, x, 3, x, 4, x, 5, x, 6, x, 7, x, 8, x, 9, x,
                       10, x) != 55 + 10 * x;
  }
  printf("wrong %d\n", wrong);
  return wrong != 0;
}
