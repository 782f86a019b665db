// Clearing, stopping and saving cut the timeline where they cut the counts, and a
// child's events lie on its parent's time axis.
//
// RUN: %scratch && footfall-cc -O2 --footfall-mode=timeline %s -o prog && ./prog
// RUN: footfall replay --json first.footfall | %python %S/Inputs/outline.py \
// RUN:   | FileCheck %s --match-full-lines --check-prefix=FIRST
// RUN: footfall replay --json prog.*.footfall | %python %S/Inputs/outline.py \
// RUN:   | FileCheck %s --implicit-check-not=unheard --implicit-check-not=cleared
//
// FIRST:      main earlier unfinished
// FIRST-NEXT: .heard x200000
// FIRST-NOT:  {{.+}}
//
// CHECK:      stopper unfinished
// CHECK:      {{^}}heard x3
// CHECK-NEXT: fork
// CHECK:      in_child
// CHECK:      after_child

#include <footfall.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink, three = 3;

NOINLINE void cleared(void) { sink += 1; }
NOINLINE void heard(void) { sink += 2; }
NOINLINE void unheard(void) { sink += 3; }
NOINLINE void in_child(void) { sink += 4; }
NOINLINE void after_child(void) { sink += 5; }

NOINLINE void stopper(void) {
  footfall_stop_recording();
  unheard();
  sink = 0;
}

int main(void) {
  for (int i = 0; i < 200000; i++)
    cleared();
  footfall_clear();
  for (int i = 0; i < 200000; i++)
    heard();
  footfall_save_to("first.footfall");
  stopper();
  unheard();
  footfall_start_recording();
  for (int i = 0; i < three; i++)
    heard();
  if (fork() == 0) {
    in_child();
    return 0;
  }
  wait(0);
  after_child();
}
