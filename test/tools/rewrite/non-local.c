// Jumps from one function into the middle of another.
//
// RUN: %program gcc
// EXPECT: calls leave 10
// EXPECT: edge builtin after 10
// EXPECT: edge nested after 10

volatile int sink, rounds = 10;
static void *place[5];

__attribute__((noinline)) void after(void) { sink++; }

__attribute__((noinline)) void leave(int n) {
  if (n % 2)
    __builtin_longjmp(place, 1);
}

__attribute__((noinline)) void builtin(int n) {
  if (__builtin_setjmp(place))
    sink = 1; // COUNT: 5
  else
    leave(n); // COUNT: 10
  after();
  sink++;
}

// Only GCC has nested functions, and the linter is clang.
#ifndef __clang__
__attribute__((noinline)) void nested(int n) {
  __label__ out;
  __attribute__((noinline)) void inner(void) {
    if (n < 3)
      goto out;
  }
  inner();
  sink = 2; // COUNT: 7
out:
  after();
  sink++;
}
#else
void nested(int n);
#endif

int main(void) {
  for (int n = 0; n < rounds; n++) {
    builtin(n);
    nested(n);
  }
}
