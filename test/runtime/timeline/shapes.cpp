// Each call lies inside the one that made it, and ends when it is left: by a
// return, an exception, a longjmp, or its caller's return after a tail call.
//
// RUN: %scratch
// RUN: footfall-c++ -O2 --footfall-mode=timeline %s -o pass
// RUN: footfall-link g++ -O2 --footfall-mode=timeline %s -o rewritten
// RUN: for way in './pass' './rewritten' 'env FOOTFALL_OPTIONS=use-tsc=no ./pass'; do \
// RUN:   rm -f *.footfall && $way && footfall replay --json | %python %S/Inputs/outline.py \
// RUN:   | FileCheck %s --match-full-lines || exit 1; done
//
// CHECK:      main long
// CHECK-NEXT: .leaf x5
// CHECK-NEXT: .guard long
// CHECK-NEXT: ..descend
// CHECK-NEXT: ...descend
// CHECK-NEXT: ....descend
// CHECK-NEXT: ..nap long
// CHECK-NEXT: ...usleep long
// CHECK-NEXT: .protect long
// CHECK-NEXT: ..protect
// CHECK-NEXT: ...protect
// CHECK-NEXT: ..nap long
// CHECK-NEXT: ...usleep long
// CHECK-NEXT: .forward long
// CHECK-NEXT: ..nap long
// CHECK-NEXT: ...usleep long
// CHECK-NEXT: .qsort
// CHECK-NEXT: ..compare
// CHECK-NEXT: ...leaf
// CHECK-NEXT: .raise
// CHECK-NEXT: ..on_signal
// CHECK-NEXT: ...leaf
// CHECK-NEXT: .leaf
// CHECK-NOT:  {{.+}}

#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
#define NOINLINE extern "C" __attribute__((noinline))

static volatile int sink, two = 2;
static jmp_buf outermost;

NOINLINE void leaf() { sink = sink + 1; }

NOINLINE void nap() {
  usleep(300000);
  sink = 0;
}

NOINLINE void descend(int depth) {
  if (depth == 0)
    throw 1;
  descend(depth - 1);
  sink = 0;
}

NOINLINE void guard() {
  try {
    descend(two);
  } catch (int) {
    // Its time must not go to the calls that were left.
    nap();
  }
}

// The jump lands in the outermost of three calls of one function.
NOINLINE void protect(int depth) {
  if (depth == 0)
    longjmp(outermost, 1);
  if (depth != two || !setjmp(outermost))
    protect(depth - 1);
  else
    nap();
  sink = 0;
}

NOINLINE void forward() { nap(); }

NOINLINE int compare(const void *a, const void *b) {
  leaf();
  return a < b;
}

NOINLINE void on_signal(int) { leaf(); }

int main(int, char **words) {
  for (int i = 0; i < two + 3; i++)
    leaf();
  guard();
  protect(two);
  forward();
  int pair[2] = {};
  qsort(pair, 2, sizeof pair[0], compare);
  signal(SIGUSR1, on_signal);
  raise(SIGUSR1);
  // Trivial, so it has no events.
  sink = strlen(words[0]);
  leaf();
}
