// A child that cannot reach its parent's keeper copies every context, and makes
// a keeper of its own. Its finished file still has only those that it used. Each
// process can save to a path of its choice, without a socket.
//
// RUN: %program pass gcc pass+timeline
// START: sh $INPUTS/children-within.sh 3k ./prog
// EXPECT: stdout too large: 0
// EXPECT: calls leaf 100020
// EXPECT: edge main level1 2
// START: ls sets | cut -d. -f2 | sort -u | wc -l
// EXPECT: stdout 3

#include "../Inputs/filter.h"
#include "../Inputs/large-tree.h"

#include <footfall.h>
#include <sys/wait.h>

static volatile int generations = 2;

int main(void) {
  grow_tree();
  FILTER(SECCOMP_RET_ALLOW, FORBID(socket));
  for (int generation = 0; generation < generations && fork() == 0;
       generation++)
    level1(); // COUNT: 2
  wait(0);
  return !footfall_save_to("sets/");
}
