// Sleeps without retrying, and looks for children it never started.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout interrupted 0
// EXPECT: stdout children none
// EXPECT: calls nap 20
// EXPECT: edge main nap 20

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE int nap(void) {
  struct timespec pause = {0, 5000000};
  for (int i = 0; i < 500000; i++)
    sink++;
  return (nanosleep(&pause, NULL) != 0) + (poll(NULL, 0, 5) != 0);
}

int main(void) {
  int interrupted = 0;
  for (int i = 0; i < 20; i++)
    interrupted += nap();
  printf("interrupted %d\n", interrupted);
  printf("children %s\n",
         waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD ? "none" : "some");
  return 0;
}
