// Runs a thread on a 16 KiB stack, leaving little room for large thread-local
// data or deep hooks.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: stdout total 25000
// EXPECT: calls use_stack 20000
// EXPECT: calls leaf 5000
// EXPECT: edge thread_main use_stack 5000
// EXPECT: edge use_stack use_stack 15000
// EXPECT: edge use_stack leaf 5000

#include <pthread.h>
#include <stdio.h>
#define NOINLINE __attribute__((noinline))

static volatile int total;

NOINLINE void leaf(void) { total++; }

NOINLINE void use_stack(int depth) {
  volatile char pad[1024];
  pad[depth] = 1;
  if (depth > 1)
    use_stack(depth - 1);
  else
    leaf();
  total += pad[depth];
}

NOINLINE void *thread_main(void *arg) {
  for (int i = 0; i < 5000; i++)
    use_stack(4);
  return arg;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t attr;
  pthread_attr_init(&attr);
  if (pthread_attr_setstacksize(&attr, 16 * 1024))
    return 1;
  if (pthread_create(&thread, &attr, thread_main, NULL))
    return 2;
  pthread_join(thread, NULL);
  printf("total %d\n", total);
  return 0;
}
