// A lock that changes hands every few hundred nanoseconds is not blamed on what
// its holders do outside it.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog && ./prog
// RUN: footfall report --json | %python -c 'import json, sys; \
// RUN:   report = json.load(sys.stdin); all = report["totals"]["metrics"]; \
// RUN:   f = {f["name"]: f["metrics"]["lock-blame"]["total"] for f in report["functions"]}; \
// RUN:   assert all["lock-blame"] == all["lock-wait"] > 0, all; \
// RUN:   assert f["bystander"] < 0.02 * all["lock-blame"] < f["holder"] / 45, f'

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define SPIN(trips)                                                            \
  for (long left = (trips); left; left--)                                      \
  asm volatile("")

__attribute__((noinline)) void inside(void) { SPIN(600); }
__attribute__((noinline)) void bystander(void) { SPIN(300); }

__attribute__((noinline)) void holder(void) {
  pthread_mutex_lock(&lock);
  inside();
  pthread_mutex_unlock(&lock);
  asm volatile("");
}

static void *run(void *result) {
  for (int i = 0; i < 400000; i++) {
    holder();
    bystander();
  }
  return result;
}

int main(void) {
  pthread_t threads[6];
  for (int i = 0; i < 6; i++)
    pthread_create(&threads[i], 0, run, 0);
  for (int i = 0; i < 6; i++)
    pthread_join(threads[i], 0);
}
