// Runs a signal handler on an alternate stack that lies above the interrupted
// frames.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout on stack 200 resumed 200
// EXPECT: calls interrupted 200
// EXPECT: calls on_signal 200
// EXPECT: calls check_stack 200
// EXPECT: calls after_signal 200
// EXPECT: edge main interrupted 200
// EXPECT: edge on_signal check_stack 200
// EXPECT: edge interrupted after_signal 200

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

enum { STACK = 64 * 1024 };
static uintptr_t stack_base;
static volatile int sink, on_stack, resumed;

NOINLINE void check_stack(void) {
  on_stack += (uintptr_t)__builtin_frame_address(0) - stack_base < STACK;
}

NOINLINE void on_signal(int sig) {
  check_stack();
  sink = sig;
}

NOINLINE void after_signal(void) { resumed++; }

NOINLINE void interrupted(void) {
  raise(SIGUSR1);
  after_signal();
  sink = 0;
}

int main(void) {
  char area[STACK];
  stack_t alternate = {.ss_sp = area, .ss_size = sizeof area};
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
  stack_base = (uintptr_t)area;
  if (sigaltstack(&alternate, NULL) || sigaction(SIGUSR1, &action, NULL))
    return 1;
  for (int i = 0; i < 200; i++)
    interrupted();
  alternate.ss_flags = SS_DISABLE;
  sigaltstack(&alternate, NULL);
  printf("on stack %d resumed %d\n", on_stack, resumed);
  return 0;
}
