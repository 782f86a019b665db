// Checks that errno is zero at start-up and survives every function entry and
// exit, in two threads.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: stdout errno at start 0
// EXPECT: stdout wrong 0
// EXPECT: calls exchange_errno 100000
// EXPECT: edge check exchange_errno 100000

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))
#define ERRNO (*(volatile int *)&errno)

static int wrong;

NOINLINE int exchange_errno(int next) {
  int seen = ERRNO;
  ERRNO = next;
  return seen;
}

NOINLINE void *check(void *arg) {
  for (int i = 0; i < 50000; i++) {
    ERRNO = EDOM;
    wrong += exchange_errno(ERANGE) != EDOM;
    wrong += ERRNO != ERANGE;
  }
  return arg;
}

int main(void) {
  pthread_t thread;
  printf("errno at start %d\n", ERRNO);
  check(NULL);
  if (pthread_create(&thread, NULL, check, NULL))
    return 1;
  pthread_join(thread, NULL);
  printf("wrong %d\n", wrong);
  return wrong != 0;
}
