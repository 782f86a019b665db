// Lines are known without -g, and the object gains only line tables, or with -g0
// none. With -g the counts are the same.
//
// RUN: %scratch
// RUN: for level in -O0 -O1 -O2 -O3 -Os '-O2 -g' '-O2 -g0'; do \
// RUN:   footfall-cc $level --footfall-granularity=block %s -o prog && ./prog && \
// RUN:   footfall function work | FileCheck %s || exit 1; done
// RUN: footfall-cc -ggdb0 -c %s -o none.o && llvm-readelf -S none.o | not grep debug_
// RUN: footfall-cc -g0 -c %s -o none.o && llvm-readelf -S none.o | not grep debug_
// RUN: footfall-cc -c %s -o plain.o && llvm-readelf -S plain.o | grep debug_line
// RUN: not grep -a DW_TAG_variable <(llvm-dwarfdump plain.o)
// RUN: footfall-cc -g -c %s -o debug.o && llvm-dwarfdump debug.o | grep DW_TAG_variable

static volatile int sink;

// CHECK: no-debug-info.c:[[@LINE+1]], in prog
__attribute__((noinline)) void work(void) { sink++; }

int main(void) {
  for (int i = 0; i < 100; i++)
    // CHECK: 100 {{.*}} main at {{.*}}no-debug-info.c:[[@LINE+1]]
    work();
}
