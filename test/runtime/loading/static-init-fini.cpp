// Makes calls before and after main: constructor and destructor functions, a
// static object and atexit.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: stdout in main 11
// EXPECT: stdout at end 11111
// EXPECT: calls early_work 1
// EXPECT: calls construct_work 1
// EXPECT: calls atexit_work 1
// EXPECT: calls destruct_work 1
// EXPECT: calls late_work 1
// EXPECT: edge run_first early_work 1
// EXPECT: edge run_at_exit atexit_work 1
// EXPECT: edge run_last late_work 1

#include <cstdio>
#include <cstdlib>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int sink, steps;

NOINLINE void early_work() { steps = steps + 1; }
NOINLINE void construct_work() { steps = steps + 10; }
NOINLINE void atexit_work() { steps = steps + 100; }
NOINLINE void destruct_work() { steps = steps + 1000; }
NOINLINE void late_work() { steps = steps + 10000; }

static struct Global {
  Global() { construct_work(); }
  ~Global() { destruct_work(); }
} global;

NOINLINE __attribute__((constructor(101))) void run_first() {
  early_work();
  sink = 0;
}

NOINLINE void run_at_exit() {
  atexit_work();
  sink = 0;
}

NOINLINE __attribute__((destructor(101))) void run_last() {
  late_work();
  std::printf("at end %d\n", steps);
}

int main() {
  std::atexit(run_at_exit);
  std::printf("in main %d\n", steps);
}
