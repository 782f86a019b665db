// A child of clone shares its parent's memory and thread pointer, and both run
// at once. The child sees the parent's thread-local values, and its own changes
// are there afterwards.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout status 0 note 42
// EXPECT: edge main outer 500000
// EXPECT: edge child_main other 500000
// EXPECT: edge outer inner 1000000
// EXPECT: edge other inner 500000
// EXPECT: files 1

#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;
static __thread volatile int note = 40;
static char stack[256 * 1024] __attribute__((aligned(16)));

NOINLINE void inner(void) { sink++; }
NOINLINE void outer(void) { inner(), inner(), sink++; }
NOINLINE void other(void) { inner(), sink--; }

int child_main(void *unused) {
  for (int i = 0; i < 500000; i++)
    other();
  note++;
  return unused || close(-1) != -1 || errno != EBADF;
}

int main(void) {
  int status = -1;
  note++;
  pid_t child = clone(child_main, stack + sizeof stack, CLONE_VM | SIGCHLD, 0);
  for (int i = 0; i < 500000; i++)
    outer();
  waitpid(child, &status, 0);
  printf("status %d note %d\n", status, note);
}
