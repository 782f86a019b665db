// A deadlock is shown as its cycle, live and after a kill. Waits that will time
// out, and a thread that only waits behind the cycle, are no part of it.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog
// RUN: sh -c './prog & for try in $(seq 200); do sleep 0.1; \
// RUN:   footfall top --count 1 $! > top.txt; \
// RUN:   test $(grep -c "held by" top.txt) -ge 3 && break; done; sleep 0.3; kill -9 $!'
// RUN: FileCheck %s < top.txt
// RUN: footfall report | FileCheck %s
// RUN: footfall report --json --view locks | %python -c 'import json, sys; \
// RUN:   (cycle,) = json.load(sys.stdin)["deadlocks"]; all = cycle["threads"]; \
// RUN:   assert [t["held_by"] for t in all] == [t["tid"] for t in all[1:] + all[:1]]'
//
// CHECK: Deadlock in process
// CHECK-DAG: thread [[#]] (first) waits in first (deadlock.c:[[#]]) for the mutex accounts, held by thread [[#]] (second)
// CHECK-DAG: (second) waits in second {{.*}} for the reader-writer lock names, held by thread [[#]] (third)
// CHECK-DAG: (third) waits in third {{.*}} for the mutex journal, held by thread [[#]] (first)
// CHECK-NOT: held by

#define _GNU_SOURCE
#include <pthread.h>
#include <time.h>
#include <unistd.h>

pthread_mutex_t journal = PTHREAD_MUTEX_INITIALIZER,
                accounts = PTHREAD_MUTEX_INITIALIZER,
                pair[2] = {PTHREAD_MUTEX_INITIALIZER,
                           PTHREAD_MUTEX_INITIALIZER};
pthread_rwlock_t names = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t all;

typedef void *Pointer;
#define THREAD(name, takes, wants)                                             \
  Pointer name(void *result) {                                                 \
    pthread_setname_np(pthread_self(), #name);                                 \
    takes;                                                                     \
    pthread_barrier_wait(&all);                                                \
    wants;                                                                     \
    return result;                                                             \
  }

THREAD(first, pthread_mutex_lock(&journal), pthread_mutex_lock(&accounts))
THREAD(second, pthread_mutex_lock(&accounts), pthread_rwlock_wrlock(&names))
THREAD(third, pthread_rwlock_rdlock(&names), pthread_mutex_lock(&journal))
THREAD(behind, , pthread_mutex_lock(&journal))
THREAD(firm, pthread_mutex_lock(pair), pthread_mutex_lock(pair + 1))
THREAD(patient, pthread_mutex_lock(pair + 1),
       pthread_mutex_timedlock(pair, &(struct timespec){time(0) + 60}))

int main(void) {
  void *(*const starts[])(void *) = {first,  second, third,
                                     behind, firm,   patient};
  pthread_barrier_init(&all, 0, 6);
  for (int i = 0; i < 6; i++)
    pthread_create(&(pthread_t){0}, 0, starts[i], 0);
  sleep(60);
}
