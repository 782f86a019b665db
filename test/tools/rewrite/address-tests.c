// A function that the program recognises by a return address, or by the address
// of a fault, stays where it is.
//
// RUN: %scratch
// RUN: for cc in gcc clang; do for flags in -O0 -O2 '-O2 -fno-pie -no-pie'; do \
// RUN:   rm -f *.footfall && $cc $flags %s -o prog && ./prog && \
// RUN:   footfall instrument prog -o copy 2>&1 | FileCheck %s && ./copy && \
// RUN:   %calls main=1 stranger=1 note_caller=3 || exit 1; done; done
//
// CHECK-DAG: 'trusted' alone: the program may test whether an address is in it
// CHECK-DAG: 'in_section' alone: the program may test
// CHECK-DAG: 'faults' alone: the program may test
// CHECK: and 3 left alone

#define _GNU_SOURCE
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern char __start_guarded[], __stop_guarded[];
static volatile uintptr_t caller;
static sigjmp_buf recovery;
volatile int sink, *volatile nowhere;

NOINLINE void note_caller(void) {
  caller = (uintptr_t)__builtin_return_address(0);
}

NOINLINE void trusted(void) { note_caller(), sink = 1; }
NOINLINE void stranger(void) { note_caller(), sink = 2; }
NOINLINE __attribute__((section("guarded"))) void in_section(void) {
  note_caller(), sink = 3;
}
NOINLINE void faults(void) { *nowhere = 4; }

static void on_fault(int number, siginfo_t *info, void *context) {
  assert(number == SIGSEGV && !info->si_addr);
  uintptr_t at = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  siglongjmp(recovery, at - (uintptr_t)faults < 32 ? 1 : 2);
}

int main(void) {
  trusted();
  assert(caller - (uintptr_t)trusted < 32);
  stranger();
  in_section();
  assert(caller > (uintptr_t)__start_guarded &&
         caller < (uintptr_t)__stop_guarded);

  struct sigaction action = {.sa_flags = SA_SIGINFO};
  action.sa_sigaction = on_fault;
  sigaction(SIGSEGV, &action, 0);
  switch (sigsetjmp(recovery, 1)) {
  case 0:
    faults();
    return 2;
  case 1:
    return 0;
  default:
    return 1;
  }
}
