// Threads that begin and end beside 3,000 that sleep have their time, though
// their records are seldom visited in turn.
//
// RUN: %program pass
// LEVELS: -O2
// EXPECT: calls nap 20
// EXPECT: more nap.total_ns 300000000

#include <pthread.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE static void *rest(void *unused) {
  sink = pause();
  return unused;
}

NOINLINE void nap(void) { sink = usleep(25000); }

NOINLINE static void *serve(void *is_slow) {
  if (is_slow)
    nap();
  return 0;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  // After the first hundred, each takes over the record of another.
  for (long i = 0; i < 120; i++) {
    for (int left = i == 100 ? 3000 : 0; left; left--)
      pthread_create(&thread, &small, rest, 0);
    usleep(i == 100 ? 300000 : 0);
    pthread_create(&thread, &small, serve, (void *)(long)(i >= 100));
    pthread_join(thread, 0);
  }
}
