// A fully static executable with a second thread: no dynamic loader, preloading
// or dlsym.
//
// RUN: %program pass pass+timeline
// BUILD: $CC $CFLAGS -static -pthread $SRC -o prog
// EXPECT: stdout total 300
// EXPECT: calls work 300
// EXPECT: edge main work 100
// EXPECT: edge thread_main work 200

#include <pthread.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int total;

NOINLINE void work(void) { total++; }

NOINLINE void *thread_main(void *arg) {
  for (int i = 0; i < 200; i++)
    work();
  return arg;
}

int main(void) {
  pthread_t thread;
  for (int i = 0; i < 100; i++)
    work();
  if (pthread_create(&thread, NULL, thread_main, NULL))
    return 1;
  pthread_join(thread, NULL);
  printf("total %d\n", total);
  return 0;
}
