// A callback that ends in a jump to the unlock has given its lock up.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog && ./prog
// RUN: footfall report --json | %python -c 'import json, sys; \
// RUN:   report = json.load(sys.stdin); all = report["totals"]["metrics"]; \
// RUN:   f = {f["name"]: f["metrics"]["lock-blame"]["total"] for f in report["functions"]}; \
// RUN:   assert f["compare"] > 0.7 * all["lock-blame"] > 0, f'

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static atomic_bool done;

int compare(const void *left, const void *right) {
  (void)left;
  (void)right;
  pthread_rwlock_rdlock(&lock);
  usleep(4000);
  return pthread_rwlock_unlock(&lock);
}

void *writer(void *result) {
  for (int round = 0; round < 5000 && !done; round++) {
    pthread_rwlock_wrlock(&lock);
    pthread_rwlock_unlock(&lock);
    usleep(300);
  }
  return result;
}

int main(void) {
  pthread_t thread;
  int items[2] = {0};
  pthread_create(&thread, 0, writer, 0);
  for (int round = 0; round < 300; round++) {
    qsort(items, 2, sizeof *items, compare);
    usleep(100);
  }
  done = 1;
  pthread_join(thread, 0);
}
