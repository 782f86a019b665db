// Time goes to the function that spent it, in any thread, as running or waiting.
// A library call is charged to its own call site.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: top self_running_ns compute
// EXPECT: top self_waiting_ns nanosleep
// EXPECT: more nanosleep.self_waiting_ns nanosleep.self_running_ns
// EXPECT: more long_nap.total_ns short_nap.total_ns
// EXPECT: more worker.total_running_ns main.total_running_ns

#include <pthread.h>
#include <time.h>
#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE void compute(void) {
  for (long i = 0; i < 50000000; i++)
    sink += i;
}

NOINLINE void long_nap(void) { nanosleep(&(struct timespec){1, 0}, 0); }
NOINLINE void short_nap(void) { nanosleep(&(struct timespec){0, 1000000}, 0); }

void *worker(void *unused) {
  compute();
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, worker, 0);
  short_nap();
  long_nap();
  pthread_join(thread, 0);
}
