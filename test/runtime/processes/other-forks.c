// Makes children in every way that runs no fork handler. Those with memory of
// their own get a profile of their own; the rest count in the parent's.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout statuses 15
// EXPECT: calls before 100
// EXPECT: calls in_child 50
// EXPECT: calls after 100
// EXPECT: files 4

#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, rounds = 10;
static char stack[256 * 1024] __attribute__((aligned(16)));

NOINLINE void before(void) { sink++; }
NOINLINE void in_child(void) { sink++; }
NOINLINE void after(void) { sink++; }

NOINLINE int child_main(void *status) {
  for (int i = 0; i < rounds; i++)
    in_child(); // COUNT: 50
  return (int)(long)status;
}

static int reap(long pid) {
  int status = 0;
  waitpid((pid_t)pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 100;
}

int main(void) {
  for (int i = 0; i < 100; i++)
    before();
  long pid = vfork();
  if (pid == 0)
    _exit(child_main((void *)1));
  int total = reap(pid);
  pid = _Fork();
  if (pid == 0)
    _exit(child_main((void *)2));
  total += reap(pid);
  pid = syscall(SYS_fork);
  if (pid == 0)
    return child_main((void *)3);
  total += reap(pid);
  total += reap(clone(child_main, stack + sizeof stack, SIGCHLD, (void *)4));
  total += reap(
      clone(child_main, stack + sizeof stack, CLONE_VM | SIGCHLD, (void *)5));
  for (volatile int i = 0; i < 100; i++)
    after(); // COUNT: 100
  printf("statuses %d\n", total);
}
