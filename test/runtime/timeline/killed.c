// SIGKILL leaves every event: those in chunks, and those still in the ring. New
// threads make the arena grow after chunks have been written.
//
// RUN: %program pass+timeline gcc+timeline
// START: { ./prog; } 2>/dev/null || true
// EXPECT: complete false
// EXPECT: replayed step 1700000
// EXPECT: replayed worker 4

#include <pthread.h>
#include <signal.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void step(void) { sink++; }

NOINLINE void *worker(void *unused) {
  for (int i = 0; i < 300000; i++)
    step();
  return unused;
}

int main(void) {
  for (int i = 0; i < 500000; i++)
    step();
  for (int i = 0; i < 4; i++) {
    pthread_t thread;
    pthread_create(&thread, 0, worker, 0);
    pthread_join(thread, 0);
  }
  raise(SIGKILL);
}
