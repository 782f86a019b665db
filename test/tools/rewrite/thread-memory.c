// A thread that runs rewritten code maps little memory for it. All that is
// mapped counts against a limit on locked memory, touched or not.
//
// RUN: %program gcc
// EXPECT: edge run work 32

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 32, STACK = 64 << 10, PAGE = 4096 };
static _Alignas(PAGE) char stacks[THREADS][STACK];
static pthread_barrier_t all_ran;
volatile int sink;

// Private mappings only, which leaves out the profile itself.
static long mapped_kib(void) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  long size = 0;
  while (fgets(line, sizeof(line), status))
    sscanf(line, "VmData: %ld", &size);
  fclose(status);
  return size;
}

__attribute__((noinline)) void work(void) { sink++; }

void *run(void *unused) {
  work();
  pthread_barrier_wait(&all_ran);
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&all_ran, 0, THREADS);
  long before = mapped_kib();
  for (int i = 0; i < THREADS; i++) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstack(&small, stacks[i], STACK);
    assert(!pthread_create(&threads[i], &small, run, 0));
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
  assert(before && mapped_kib() - before < THREADS * STACK / 1024);
}
