// A child that maps a file cannot tell where its frames are, and copies every
// context. Its finished file still has only those that it used.
//
// RUN: %program pass gcc pass+timeline
// START: sh $INPUTS/children-within.sh 3k ./prog exit
// START: sh $INPUTS/children-within.sh 1024k ./prog | sed 's/^/killed, /'
// EXPECT: stdout too large: 0
// EXPECT: stdout killed, too large: 1
// EXPECT: calls leaf 200020
// EXPECT: edge main level1 2
// EXPECT: endings exit:0 exit:0 exit:0 killed
// EXPECT: complete false

#include "Inputs/large-tree.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  (void)argv;
  int fd = open("shared", O_RDWR | O_CREAT, 0600);
  if (mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) == MAP_FAILED)
    return 1;
  grow_tree();
  if (fork() == 0) {
    level1(); // COUNT: 2
    if (argc == 1)
      raise(SIGKILL);
  }
  wait(0);
}
