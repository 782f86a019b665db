// Starts, stops and saves from gdb, in a program that never names the API.
//
// REQUIRES: gdb
// RUN: %scratch && footfall-cc -O1 -g %s -o prog
// RUN: footfall-cc -O1 -g -static %s -o static
// RUN: for program in prog static; do \
// RUN:   FOOTFALL_OPTIONS=record-data=no gdb -nx -batch -ex 'break phase' -ex run -ex continue \
// RUN:     -ex 'print (int) footfall_start_recording()' -ex continue \
// RUN:     -ex 'print (int) quantify_stop_recording_data()' \
// RUN:     -ex 'print (int) footfall_save()' -ex continue ./$program 2>&1 | FileCheck %s --check-prefix=GDB && \
// RUN:   footfall function work $program.*.footfall | FileCheck %s || exit 1; done
// RUN: ls *.footfall | count 2
//
// GDB: $1 = 1
// GDB: $2 = 1
// GDB: $3 = 1
// GDB: exited normally
// CHECK: calls 20{{$}}
// CHECK: 20 phase at gdb.c

static volatile int sink;

__attribute__((noinline)) void work(void) { sink++; }

__attribute__((noinline)) void phase(int times) {
  while (times--)
    work();
}

int main(void) {
  phase(1);
  phase(20);
  phase(300);
}
