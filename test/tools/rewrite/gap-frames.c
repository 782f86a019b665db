// A frame with a gap is as readable as it was: to gdb, and to a walk along frame
// pointers. A small recursive function gets none, and so needs no more stack.
//
// REQUIRES: gdb
// RUN: %scratch
// RUN: for cc in gcc clang; do $cc -O0 -g %s -o prog && footfall instrument prog -o copy && \
// RUN:   ./prog > plain && ./copy > probed && FileCheck %s --check-prefix=SIZES --input-file <(cat plain probed) && \
// RUN:   timeout 120 gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'break walk' -ex run -ex bt \
// RUN:     ./copy 2>&1 | FileCheck %s || exit 1; done
//
// SIZES: middle [[#MIDDLE:]], descend [[#DESCEND:]], walked
// SIZES: middle [[#MIDDLE+16]], descend [[#DESCEND]], walked
// CHECK: middle (first=12, second=34)

#include <stdio.h>

static void *return_address;
static const char *outcome;

static char *walk(void) {
  void **caller = *(void ***)__builtin_frame_address(0);
  // Only the return into main is near its call of note.
  outcome = (unsigned long)((char *)caller[1] - (char *)return_address) < 200
                ? "walked"
                : "lost";
  return __builtin_frame_address(0);
}

static void note(void) { return_address = __builtin_return_address(0); }
static char *middle(int first, int second) { return walk() + (first > second); }
static char *here(void) { return __builtin_frame_address(0); }
static char *descend(int levels) {
  return levels ? descend(levels - 1) : here();
}

int main(void) {
  char *top = here();
  note();
  long size = top - middle(12, 34);
  printf("middle %ld, descend %ld, %s\n", size, descend(0) - descend(1),
         outcome);
}
