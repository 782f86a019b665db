// The kernel refuses a new user namespace to a process that has threads.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// REQUIRES: namespaces
// EXPECT: stdout result 0
// EXPECT: top self_ns usleep

#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  printf("result %d\n", unshare(CLONE_NEWUSER));
  usleep(200000);
}
