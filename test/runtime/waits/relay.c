// Two threads share a core, and one takes it from the other whenever that wakes
// it. The call that wakes is where the first waits, and not where it runs.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog && ./prog
// RUN: footfall report --json | %python -c 'import json, sys; \
// RUN:   f = {f["name"]: f["metrics"]["running"]["total"] for f in json.load(sys.stdin)["functions"]}; \
// RUN:   assert f["make"] > 0.85 * f["produce"] and f["use"] > 0.85 * f["consume"], f'

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static int ends[2];

#define SPIN(trips)                                                            \
  for (long left = (trips); left; left--)                                      \
  asm volatile("")

__attribute__((noinline)) void make(void) { SPIN(400000); }
__attribute__((noinline)) void use(void) { SPIN(400000); }

void *produce(void *result) {
  // The consumer goes first.
  if (nice(3) < 0)
    return result;
  for (int i = 0; i < 3000; i++) {
    make();
    if (write(ends[1], "", 1) != 1)
      break;
  }
  close(ends[1]);
  return result;
}

__attribute__((noinline)) void consume(void) {
  for (char byte; read(ends[0], &byte, 1) == 1;)
    use();
}

int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  pthread_t thread;
  if (sched_setaffinity(0, sizeof one, &one) || pipe(ends) ||
      pthread_create(&thread, 0, produce, 0))
    return 1;
  consume();
  return pthread_join(thread, 0);
}
