// Dies by SIGKILL, so no code runs at exit.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: exit 137
// EXPECT: calls work 70000
// EXPECT: edge main work 70000
// EXPECT: complete false
// EXPECT: endings killed

#include <signal.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void work(void) { sink++; }

int main(void) {
  for (int i = 0; i < 70000; i++)
    work();
  raise(SIGKILL);
  return 0;
}
