// The heap follows stop, start, clear, save and fork, and outlasts SIGKILL.
//
// RUN: %scratch
// RUN: footfall-cc -O2 --footfall-heap %s -o prog
// RUN: sh -c 'FOOTFALL_OPTIONS=output=%%p/%%n ./prog > pids.txt; test $? = 137'
// RUN: read parent child < pids.txt; check="%python %S/Inputs/expect.py %s"; \
// RUN:   $check FIRST $parent/0 && $check SECOND $parent/1 && \
// RUN:   $check BOTH $parent/0 $parent/1 && $check CHILD $child/0 && \
// RUN:   footfall diff --metric leaked $parent/0 $parent/1 | FileCheck %s
//
// FIRST: * allocations=3 allocated=53000 peak=51000 leaked=3000
// SECOND: * allocations=2 allocated=24000 peak=23000 leaked=6000
// SECOND: steady allocations=0 leaked=2000 peak=2000
// BOTH: * allocations=5 allocated=77000 peak=51000 leaked=6000
// CHILD: * allocations=1 peak=700 leaked=700
// CHECK: {{\+3.00 kB.* grower}}

#include <footfall.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile kept;

typedef void *Pointer;
#define ALLOCATOR(name)                                                        \
  __attribute__((noinline)) Pointer name(size_t size) {                        \
    return kept = malloc(size);                                                \
  }
ALLOCATOR(early)
ALLOCATOR(grower)
ALLOCATOR(steady)
ALLOCATOR(spike)

int main(void) {
  void *forgotten = early(900000);
  for (int i = 0; i < 100; i++) {
    early(1);
    footfall_clear();
  }
  void *first = grower(1000);
  free(forgotten);
  footfall_stop_recording();
  void *unseen = early(800000);
  footfall_start_recording();
  void *large = spike(50000);
  free(unseen);
  footfall_stop_recording();
  free(large);
  footfall_start_recording();
  void *lasting = steady(2000);
  footfall_save();

  free(spike(20000));
  free(first);
  grower(4000);
  pid_t child = fork();
  if (child == 0) {
    free(lasting);
    grower(700);
    _exit(0);
  }
  waitpid(child, 0, 0);
  char text[64];
  (void)!write(1, text, snprintf(text, 64, "%d %d\n", getpid(), child));
  raise(SIGKILL);
}
