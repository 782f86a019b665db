// The child of a process that has had threads finds a peak of its own.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread --footfall-heap %s -o prog
// RUN: env FOOTFALL_OPTIONS=output=all/%%p ./prog > child.txt
// RUN: %python %S/Inputs/expect.py %s CHILD all/$(cat child.txt)
// RUN: footfall report all/* | grep 'a peak of 100 MB in one process'
//
// CHILD: * allocations=2 peak=20000000 leaked=500

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile block;

static void *nothing(void *result) { return result; }

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, nothing, 0);
  pthread_join(thread, 0);
  block = malloc(100000000);
  free(block);
  if (fork() == 0) {
    block = malloc(20000000);
    free(block);
    block = malloc(500);
    return 0;
  }
  printf("%d\n", wait(0));
}
