// A child that cannot reach its parent's keeper copies every context, and makes
// a keeper of its own. Its finished file still has only those that it used.
//
// RUN: %program pass gcc pass+timeline
// START: sh $INPUTS/children-within.sh 3k ./prog
// EXPECT: stdout too large: 0
// EXPECT: calls leaf 100020
// EXPECT: edge main level1 2
// EXPECT: endings exit:0 exit:0 exit:0

#include "../Inputs/filter.h"
#include "../Inputs/large-tree.h"

#include <sys/wait.h>

static volatile int generations = 2;

int main(void) {
  grow_tree();
  FILTER(SECCOMP_RET_ALLOW, FORBID(socket));
  for (int generation = 0; generation < generations && fork() == 0;
       generation++)
    level1(); // COUNT: 2
  wait(0);
}
