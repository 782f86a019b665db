// Forks four children that return through inherited frames; calls made before a
// fork count once.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout status total 10
// EXPECT: calls before_fork 100
// EXPECT: calls split 4
// EXPECT: calls in_both 8
// EXPECT: calls in_child 100
// EXPECT: edge main before_fork 100
// EXPECT: edge split in_both 8
// EXPECT: edge main in_child 100
// EXPECT: files 5

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void before_fork(void) { sink += 1; }
NOINLINE void in_child(void) { sink += 2; }
NOINLINE void in_both(void) { sink += 3; }

NOINLINE pid_t split(void) {
  pid_t pid = fork();
  in_both();
  sink = 0;
  return pid;
}

int main(void) {
  int total = 0;
  for (int i = 0; i < 100; i++)
    before_fork();
  for (int child = 1; child <= 4; child++) {
    int status;
    pid_t pid = split();
    if (pid == 0) {
      for (int i = 0; i < 25; i++)
        in_child();
      return child;
    }
    if (waitpid(pid, &status, 0) != pid || !WIFEXITED(status))
      return 1;
    total += WEXITSTATUS(status);
  }
  printf("status total %d\n", total);
  return 0;
}
