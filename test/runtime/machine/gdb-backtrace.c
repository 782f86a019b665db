// gdb stops where it would have, and sees the real frames and arguments.
//
// REQUIRES: gdb
// RUN: %scratch && footfall-cc -g -O0 --footfall-granularity=block %s -o prog
// RUN: gdb -nx -batch -ex 'break inner' -ex run -ex backtrace -ex continue ./prog 2>&1 | FileCheck %s
//
// CHECK: #0 inner (depth=42) at {{.*}}gdb-backtrace.c:[[@LINE+6]]
// CHECK-NEXT: #1 {{.*}} outer (depth=41)
// CHECK-NEXT: #2 {{.*}} main ()
// CHECK: exited normally

int inner(int depth) {
  return depth - 42; //
}
int outer(int depth) { return inner(depth + 1); }
int main(void) { return outer(41); }
