// The program outlives its keeper. It goes on counting, forks, saves and writes
// its own file, which says that the times are not whole.
//
// RUN: %program pass gcc
// START: ./prog; footfall report | grep -o 'Incomplete: .*sampl' | head -c 11; echo
// EXPECT: stdout Incomplete:
// EXPECT: calls leaf 110011
// EXPECT: forms finished finished finished
// EXPECT: complete false

#include "../Inputs/keeper.h"
#include "../Inputs/large-tree.h"

#include <footfall.h>
#include <sys/wait.h>

int main(void) {
  level4();
  kill(keeper(), SIGKILL);
  grow_tree();
  if (!footfall_save())
    return 1;
  fork() ? level1() : leaf();
  wait(0);
}
