// A light call site checks its thread only where a fiber may have moved.
//
// RUN: footfall-cc -O2 --footfall-granularity=light -S -o - %s | FileCheck %s

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

void unknown(void);
static void *volatile kept;

NOINLINE static void allocate(void) {
  if (!(kept = malloc(1)))
    unknown(), abort();
}
NOINLINE static void yield(void) { unknown(), kept = 0; }

// CHECK-LABEL: steady:
// CHECK-NOT: __footfall_rehome
// CHECK: .cfi_endproc
void steady(void) { allocate(), allocate(), unknown(); }

// CHECK-LABEL: moving:
// CHECK-COUNT-1: __footfall_rehome
// CHECK-NOT: __footfall_rehome
// CHECK: .cfi_endproc
void moving(void) { yield(), allocate(), kept = 0; }
