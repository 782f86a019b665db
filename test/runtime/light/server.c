// Locks have their holders, and allocations their callers. What a library
// allocates after a callback is still its own.
//
// RUN: %scratch && footfall-cc -O2 --footfall-granularity=light -pthread %s -o prog
// RUN: FOOTFALL_OPTIONS=heap ./prog && %holds TRUE
// RUN: footfall report --view locks | FileCheck %s
//
// TRUE: named("update")[0]["calls"] == 20 and own("leak", "allocations") == 20
// TRUE: own("remember", "allocations") == 2 and own("order", "allocations") == 0
// TRUE: total("rebuild", "lock-blame") > 0.7 * whole("lock-wait") > 0
// CHECK: mutex table_lock
// CHECK-NEXT: waiter serve > update > pthread_mutex_lock
// CHECK-NEXT: holder serve > update > rebuild

#include "../addresses/Inputs/work.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static void *volatile kept;

NOINLINE void rebuild(void) { WORK(8 * MILLION); }
NOINLINE void leak(void) { kept = malloc(100); }

NOINLINE void update(void) {
  pthread_mutex_lock(&table_lock);
  rebuild();
  pthread_mutex_unlock(&table_lock);
}

static void *serve(void *unused) {
  for (volatile int i = 0; i < 10; i++)
    update(), leak();
  return unused;
}

static int order(const void *a, const void *b) { return strcmp(a, b); }

NOINLINE void remember(void **names, const char *name) {
  kept = tsearch(name, names, order);
}

int main(void) {
  void *names = 0;
  remember(&names, "first"), remember(&names, "second");
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], 0, serve, 0);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], 0);
}
