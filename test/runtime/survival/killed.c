// Dies by SIGKILL together with its keeper, so no code runs at exit. So does a
// child.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: exit 137
// EXPECT: calls work 70001
// EXPECT: edge main work 70001
// EXPECT: complete false
// EXPECT: endings killed killed
// EXPECT: forms live live

#include "../Inputs/keeper.h"

#include <sys/wait.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void work(void) { sink++; }

int main(void) {
  for (int i = 0; i < 70000; i++)
    work();
  if (fork() == 0)
    work();
  wait(0);
  die_with_keeper();
}
