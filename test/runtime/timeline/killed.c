// SIGKILL leaves every event: those in chunks, and those still in the ring. New
// threads make the arena grow after chunks have been written.
//
// RUN: %program pass+timeline gcc+timeline
// START: { ./prog; ./prog with-keeper; } 2>/dev/null || true
// EXPECT: forms finished live
// EXPECT: complete false
// EXPECT: replayed step 3400000
// EXPECT: replayed worker 8

#include "../Inputs/keeper.h"

#include <pthread.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;

NOINLINE void step(void) { sink++; }

NOINLINE void *worker(void *unused) {
  for (int i = 0; i < 300000; i++)
    step();
  return unused;
}

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < 500000; i++)
    step();
  for (int i = 0; i < 4; i++) {
    pthread_t thread;
    pthread_create(&thread, 0, worker, 0);
    pthread_join(thread, 0);
  }
  if (argc > 1)
    die_with_keeper();
  raise(SIGKILL);
}
