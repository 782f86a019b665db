// A save reads a running thread's count of calls and its callee's count of entries
// at different moments. Over all the sets, both are exact.
//
// RUN: %program
// EXPECT: calls step 20000000
// EXPECT: edge worker step 20000000

#include <footfall.h>
#include <pthread.h>

static volatile int sink, done;

__attribute__((noinline)) void step(void) { sink++; }

static void *worker(void *unused) {
  for (int i = 0; i < 20000000; i++)
    step();
  done = 1;
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, worker, 0);
  for (int i = 0; i < 30 && !done; i++)
    footfall_save();
  return pthread_join(thread, 0);
}
