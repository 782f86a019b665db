// A function that only ever takes its shortcut uses none of the memory budget,
// and is known as well as any: by its file, to a debugger, and after a fork.
//
// REQUIRES: gdb
// RUN: %scratch
// RUN: gcc -O2 -g %s %S/Inputs/elsewhere.c -o prog && footfall instrument prog -o copy
// RUN: FOOTFALL_OPTIONS='output=out/ memory-budget=1' ./copy
// RUN: footfall function hidden_leaf out > text && FileCheck %s < text && not grep Incomplete text
// CHECK: elsewhere.c:7, in copy
// CHECK: calls 3
//
// RUN: timeout 120 gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'break hidden_leaf' \
// RUN:   -ex run -ex bt ./copy 2>&1 | FileCheck %s --check-prefix=GDB
// GDB: #0 {{.*}}hidden_leaf ({{.*}}elsewhere.c:{{[89]}}
// GDB-NEXT: #1 {{.*}} main () at

#include <sys/wait.h>
#include <unistd.h>

int hidden_leaf(int);

int main(void) {
  int sum = hidden_leaf(1);
  int child = fork();
  sum += hidden_leaf(2);
  if (child)
    wait(0);
  return sum - 5;
}
