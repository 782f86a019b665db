// gdb unwinds through moved code, and stops in it by name and by line.
//
// REQUIRES: gdb
// RUN: %scratch
// DEFINE: %{gdb} = timeout 120 gdb -nx -batch -iex 'set debuginfod enabled off'
// RUN: for level in -O0 -O2; do \
// RUN:   gcc $level -g -rdynamic %s -o prog && footfall instrument prog -o copy --granularity block && \
// RUN:   %{gdb} -ex 'break middle' -ex "break gdb.c:$(grep -n 'sink = 2' %s | tail -1 | cut -d: -f1)" \
// RUN:     -ex run -ex bt -ex continue -ex continue -ex bt ./copy 2>&1 | FileCheck %s && \
// RUN:   strip copy && %{gdb} -ex run -ex bt ./copy 2>&1 | FileCheck %s --check-prefix=BARE && \
// RUN:   %{gdb} -ex 'break middle' -ex run -ex bt ./copy 2>&1 | grep -E '^#1 .* main ' || exit 1; done
//
// CHECK: #0 {{.*}}middle (
// CHECK-NEXT: #1 {{.*}} main () at {{.*}}gdb.c:[[#@LINE+25]]
// CHECK: Breakpoint 2{{.*}} inner () at {{.*}}gdb.c:[[#@LINE+14]]
// CHECK: SIGABRT
// CHECK: inner () at {{.*}}gdb.c:[[#@LINE+13]]
// CHECK-NEXT: middle () at {{.*}}gdb.c:[[#@LINE+17]]
// CHECK-NEXT: main () at {{.*}}gdb.c:[[#@LINE+20]]
//
// BARE: in inner ()
// BARE-NEXT: in middle ()
// BARE-NEXT: in main ()

#include <signal.h>

volatile int sink;
__attribute__((noinline)) void inner(void) {
  sink = 2;
  sink = raise(SIGABRT);
}

__attribute__((noinline)) void middle(void) {
  sink = 1;
  inner();
  sink = 3;
}

int main(void) { return middle(), sink; }
