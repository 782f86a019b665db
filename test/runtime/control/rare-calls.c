// Calls that the compiler takes for rare are counted like any others, also past
// the 256 that a byte can number. Their arguments arrive.
//
// RUN: %program pass pass+timeline
// EXPECT: stdout 3330
// EXPECT: edge seldom outer 3000
// EXPECT: edge seldom last 3
// EXPECT: edge seldom inner 3
// EXPECT: edge inner outer 3
// EXPECT: edge main unlikely 3

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
#define TEN(call) call, call, call, call, call, call, call, call, call, call

static volatile int sum, rounds = 3;

NOINLINE void outer(const volatile int *unit) { sum += *unit / 3; }
NOINLINE void unlikely(int a, int b, int c, int d, int e, int f, int g) {
  sum += a + b + c + d + e + f + g;
}
NOINLINE void last(double amount) { sum += (int)amount; }

NOINLINE static void inner(void) {
  outer(&rounds);
  sum++;
}

NOINLINE __attribute__((cold)) void seldom(void) {
  TEN(TEN(TEN(outer(&rounds))));
  inner();
  last(80.0); // COUNT: 3
}

int main(void) {
  for (int i = 0; i < rounds; i++) {
    seldom();
    if (__builtin_expect(rounds == 3, 0))
      unlikely(1, 2, 3, 4, 5, 6, 7); // COUNT: 3
  }
  printf("%d\n", sum);
}
