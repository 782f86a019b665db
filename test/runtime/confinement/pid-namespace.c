// The first process of a namespace waits until it has no children, with or
// without a /proc of its own. A process that is about to make one is left to.
//
// RUN: %program pass gcc
// REQUIRES: namespaces
// LEVELS: -O2
// START: FOOTFALL_OPTIONS=output=own/ unshare -rpf --mount-proc ./prog
// START: FOOTFALL_OPTIONS=output=other/ unshare -rpf ./prog
// START: for run in own other; do footfall report --json $run | grep -o '"complete":true'; done | xargs
// START: FOOTFALL_OPTIONS=output=next/ unshare -rp ./prog
// EXPECT: stdout complete:true complete:true
// EXPECT: calls work 6
// EXPECT: top self_running_ns work
// EXPECT: complete false

#include "../addresses/Inputs/work.h"

#include <sys/wait.h>
#include <unistd.h>

NOINLINE void work(void) { WORK(50 * MILLION); }

int main(void) {
  alarm(60);
  int children = 0, is_parent = fork();
  work();
  for (int status; wait(&status) > 0;)
    children += status == 0;
  return children != (is_parent > 0);
}
