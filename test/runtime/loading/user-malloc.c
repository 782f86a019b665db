// Uses a program-defined malloc from two threads; a profiler that allocates in
// its hooks re-enters it.
//
// RUN: %program pass clang gcc pass+timeline
// BUILD: cp -r $INPUTS/user-malloc/. .
// BUILD: $CC $CFLAGS -fno-builtin -pthread $SRC alloc.c -o prog
// EXPECT: stdout total 1001000
// EXPECT: calls use_block 2000
// EXPECT: edge fill use_block 2000
// EXPECT: edge use_block malloc 2000

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

static volatile int total;

NOINLINE void use_block(int value) {
  volatile int *block = malloc(sizeof *block);
  *block = value;
  total += *block;
}

NOINLINE void *fill(void *arg) {
  for (int i = 1; i <= 1000; i++)
    use_block(i);
  return arg;
}

int main(void) {
  pthread_t thread;
  fill(NULL);
  if (pthread_create(&thread, NULL, fill, NULL))
    return 1;
  pthread_join(thread, NULL);
  printf("total %d\n", total);
  return 0;
}
