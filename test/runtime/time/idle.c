// The sampler slows down while the program sleeps, and loses none of that time.
//
// RUN: %program pass
// LEVELS: -O2
// EXPECT: stdout quiet 1
// EXPECT: more first_nap.total_ns second_nap.total_ns
// EXPECT: top self_running_ns compute

#include "../Inputs/keeper.h"
#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE void first_nap(void) { sink = usleep(2000000); }
NOINLINE void second_nap(void) { sink = usleep(1000000); }

NOINLINE void compute(void) {
  for (int i = 0; i < 100000000; i++)
    sink++;
}

static long wakings(pid_t of) {
  char line[256];
  long count = 0;
  snprintf(line, sizeof line, "/proc/%d/status", of);
  for (FILE *status = fopen(line, "r"); fgets(line, sizeof line, status);)
    sscanf(line, "voluntary_ctxt_switches: %ld", &count);
  return count;
}

int main(void) {
  pid_t sampler = keeper();
  first_nap();
  long before = wakings(sampler);
  second_nap();
  printf("quiet %d\n", wakings(sampler) - before < 400);
  compute();
}
