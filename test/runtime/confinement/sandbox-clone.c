// A child is made straight into new namespaces. Its keeper stays outside, so the
// sandbox has only the program's own processes.
//
// RUN: %program pass gcc
// REQUIRES: namespaces
// EXPECT: stdout next pid 2 status 0
// EXPECT: calls inside 2
// EXPECT: files 5

#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char stack[256 * 1024] __attribute__((aligned(16)));

__attribute__((noinline)) int inside(void *unused) {
  pid_t next = fork();
  if (!next)
    _exit(getppid() != 1 || unused);
  wait(0);
  return next;
}

int main(void) {
  int flags = CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | SIGCHLD, first,
      second;
  clone(inside, stack + sizeof stack, flags, 0);
  wait(&first);
  if (!syscall(SYS_clone, flags, 0, 0, 0, 0))
    _exit(inside(0));
  wait(&second);
  printf("next pid %d status %d\n", WEXITSTATUS(first), first - second);
}
