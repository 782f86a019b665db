// However a child ends, its file is small, though its parent's tree is not.
//
// RUN: %program pass gcc pass+timeline
// START: sh $INPUTS/children-within.sh 3k ./prog
// EXPECT: stdout too large: 0
// EXPECT: calls grow_tree 1
// EXPECT: calls leaf 100701
// EXPECT: calls level2 1007
// EXPECT: edge in_child level2 7
// EXPECT: edge main in_child 7
// EXPECT: endings _exit:0 _exit:0 exec exit:0 exit:0 killed killed killed
// EXPECT: files 8
// EXPECT: complete false

#include "../Inputs/large-tree.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT, IMMEDIATE_EXIT, EXEC, KILL, RAW_FORK, GRANDCHILD, WAYS };
static volatile int ways = WAYS;

NOINLINE void in_child(void) {
  level2();
  sink++;
}

int main(void) {
  grow_tree();
  for (int way = 0; way < ways; way++) {
    if (way == RAW_FORK ? syscall(SYS_fork) : fork()) {
      wait(0);
      continue;
    }
    if (way == GRANDCHILD && fork()) {
      wait(0);
      way = IMMEDIATE_EXIT;
    }
    in_child(); // COUNT: 7
    if (way == EXIT)
      exit(0);
    if (way == IMMEDIATE_EXIT)
      _exit(0);
    if (way == EXEC)
      execl("/bin/true", "true", NULL);
    raise(SIGKILL);
  }
  leaf();
}
