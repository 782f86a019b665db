// A thousand saves by signal, landing on busy threads, add up to the calls made.
//
// RUN: %program pass clang gcc pass+timeline
// START: made=$(FOOTFALL_OPTIONS=api-handler-signals=SIGUSR1,SIGUSR2 ./prog)
// START: footfall function work . | tr -d , | grep -c -e "^calls *$made$" -e " $made .* spin at"
// START: test $(ls *.footfall | wc -l) -gt 1000
// EXPECT: stdout 2
// EXPECT: calls tick 1000
// EXPECT: calls spin 3

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

enum { THREADS = 3, SAVES = 1000 };
static atomic_int stop;
static volatile int sink;

NOINLINE void work(volatile long *counter) { ++*counter; }
NOINLINE void tick(void) { sink++; }

NOINLINE void *spin(void *result) {
  volatile long counter = 0;
  while (!stop) {
    for (int i = 0; i < 1000; i++)
      work(&counter);
    sched_yield();
  }
  *(long *)result = counter;
  return 0;
}

int main(void) {
  pthread_t threads[THREADS];
  long made[THREADS], total = 0;
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, spin, &made[i]);
  for (int save = 0; save < SAVES; save++) {
    // The live file moves on to the next number as each save ends.
    char next[64];
    snprintf(next, sizeof next, "prog.%d.%d.footfall", getpid(), save + 1);
    tick();
    pthread_kill(threads[save % THREADS], SIGUSR1);
    for (int tries = 0; access(next, F_OK) && tries < 100000; tries++)
      usleep(100);
  }
  stop = 1;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], 0);
    total += made[i];
  }
  printf("%ld\n", total);
}
