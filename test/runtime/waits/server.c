// A server's report leads with its work, groups its pool, and says what ran
// alone. A program of one thread still leads with its sleep.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog && ./prog
// RUN: footfall report | FileCheck %s
// CHECK: Waiting: {{.*}} idle
// CHECK-NEXT: Idleness is {{.*}} of the time, and is left out below: {{.*}} in pthread_cond_wait from worker, {{.*}} in usleep from main
// CHECK: self% self active
// CHECK-NEXT: {{ (handle|prepare) }}
//
// RUN: footfall report --metric time | FileCheck %s --check-prefix=TIME
// RUN: footfall report --sort self | FileCheck %s --check-prefix=TIME
// TIME: self% self waiting
// TIME-NEXT: pthread_cond_wait
// RUN: footfall report --json | grep -q '"metric":"time"'
//
// RUN: footfall report --view threads | FileCheck %s --check-prefix=POOL
// POOL: * {{.*}} pool-* [12 threads] from worker
// POOL-NOT: pool-
// RUN: footfall report --view threads --all | grep -c ' pool-[0-9]' | grep -x 12
//
// RUN: footfall report --view parallelism | FileCheck %s --check-prefix=ALONE
// ALONE: On average {{.*}} threads were running
// ALONE: What ran while no other thread of its process could:
// ALONE-NEXT: self serial
// ALONE-NEXT: prepare
// RUN: footfall report --view parallelism --json | %python -c 'import json, sys; \
// RUN:   report = json.load(sys.stdin); run = report["parallelism"]; \
// RUN:   f = {f["name"]: {k: v["self"] for k, v in f["metrics"].items()} for f in report["functions"]}; \
// RUN:   assert f["prepare"]["serial"] > 0.9 * f["prepare"]["running"], f["prepare"]; \
// RUN:   assert f["handle"]["serial"] < 0.3 * f["handle"]["running"], f["handle"]; \
// RUN:   drawn = sum(each["running"] for each in run["periods"]) * run["period_ns"]; \
// RUN:   assert abs(drawn / report["totals"]["running_ns"] - 1) < 0.1, run; \
// RUN:   assert sum(run["with_threads_ns"][3:5]) > sum(run["with_threads_ns"][5:]), run; \
// RUN:   groups = {(t["start"], t["group"]) for t in report["threads"]}; \
// RUN:   assert sorted(start for start, _ in groups) == ["main", "worker"], groups'
//
// RUN: ./prog alone && footfall report | FileCheck %s --check-prefix=ONE
// ONE-NOT: left out
// ONE: self% self waiting
// ONE-NEXT: usleep

#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int num_jobs, is_over;

#define SPIN(trips)                                                            \
  for (long left = (trips); left; left--)                                      \
  asm volatile("")

__attribute__((noinline)) void prepare(void) { SPIN(400000000); }
__attribute__((noinline)) void handle(void) { SPIN(200000000); }

void *worker(void *number) {
  char name[16];
  snprintf(name, sizeof name, "pool-%ld", (long)number);
  pthread_setname_np(pthread_self(), name);
  pthread_mutex_lock(&lock);
  while (!num_jobs && !is_over)
    pthread_cond_wait(&changed, &lock);
  int has_job = num_jobs > 0;
  num_jobs -= has_job;
  pthread_mutex_unlock(&lock);
  if (has_job)
    handle();
  return 0;
}

int main(int argc, char **argv) {
  if (argc > 1 && *argv[1])
    return usleep(200000);
  pthread_t threads[12];
  for (long i = 0; i < 12; i++)
    pthread_create(&threads[i], 0, worker, (void *)i);
  usleep(500000);
  prepare();
  pthread_mutex_lock(&lock);
  num_jobs = 4;
  is_over = 1;
  pthread_mutex_unlock(&lock);
  pthread_cond_broadcast(&changed);
  for (int i = 0; i < 12; i++)
    pthread_join(threads[i], 0);
}
