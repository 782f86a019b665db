// Leaves frames by __builtin_longjmp, by _longjmp, and by siglongjmp out of a
// handler for a real fault.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: calls landed 300
// EXPECT: edge by_builtin landed 100
// EXPECT: edge by_underscore landed 100
// EXPECT: edge by_signal landed 100
// EXPECT: calls on_fault 100
// EXPECT: edge touch on_fault 0

#include <setjmp.h>
#include <signal.h>
#define NOINLINE __attribute__((noinline))

static void *builtin_target[5];
static jmp_buf target;
static sigjmp_buf signal_target;
static volatile int sink, *volatile nowhere;

NOINLINE void landed(void) { sink++; }
NOINLINE void jump_builtin(void) { __builtin_longjmp(builtin_target, 1); }
NOINLINE void jump_underscore(void) { _longjmp(target, 1); }
NOINLINE void on_fault(int sig) { siglongjmp(signal_target, sig); }
NOINLINE void touch(void) { *nowhere = 1; }

NOINLINE void by_builtin(void) {
  if (__builtin_setjmp(builtin_target) == 0)
    jump_builtin(); // COUNT: 100
  else
    landed(); // COUNT: 100
  sink++;
}

NOINLINE void by_underscore(void) {
  if (_setjmp(target) == 0)
    jump_underscore(); // COUNT: 100
  else
    landed(); // COUNT: 100
  sink++;
}

NOINLINE void by_signal(void) {
  if (sigsetjmp(signal_target, 1) == 0)
    touch(); // COUNT: 100
  else
    landed(); // COUNT: 100
  sink++;
}

int main(void) {
  signal(SIGSEGV, on_fault);
  for (int i = 0; i < 100; i++) {
    by_builtin();
    by_underscore();
    by_signal();
  }
}
