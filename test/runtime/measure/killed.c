// Amounts are in the live file, so they outlast a crash, and a SIGKILL that
// takes the keeper too.
//
// RUN: %program pass gcc pass+timeline
// EXPECT: exit 137
// EXPECT: amount rows work 140005
// EXPECT: complete false

#include "../Inputs/keeper.h"

#include <footfall.h>
#include <sys/resource.h>
#include <sys/wait.h>

__attribute__((noinline)) void work(int amount) {
  footfall_count("rows", amount);
}

int main(void) {
  work(1000);
  footfall_clear();
  for (int i = 0; i < 70000; i++)
    work(2);
  if (fork() == 0) {
    work(5);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    raise(SIGSEGV);
  }
  wait(0);
  die_with_keeper();
}
