// Returns from main while one detached thread is blocked and two others are
// still making calls.
//
// RUN: %program pass clang gcc pass+timeline
// UNEVEN: the threads run on while the file is written
// EXPECT: stdout counted 300
// EXPECT: calls counted_work 300
// EXPECT: edge thread_main counted_work 300

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static sem_t ready;
static atomic_int counted, uncounted;

NOINLINE void counted_work(void) { counted++; }
NOINLINE void endless_work(void) { uncounted++; }

NOINLINE void *thread_main(void *busy) {
  for (int i = 0; i < 100; i++)
    counted_work();
  sem_post(&ready);
  for (;;) {
    if (!busy)
      pause();
    for (int i = 0; i < 100; i++)
      endless_work();
    sched_yield();
  }
}

int main(void) {
  sem_init(&ready, 0, 0);
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, thread_main, i ? &ready : NULL))
      return 1;
    pthread_detach(thread);
  }
  for (int i = 0; i < 3; i++)
    while (sem_wait(&ready))
      continue;
  printf("counted %d\n", counted);
  return 0;
}
