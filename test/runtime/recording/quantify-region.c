// Starts with recording off and turns it on two frames down, under Quantify's
// names and options.
//
// RUN: %program pass clang gcc pass+timeline
// START: QUANTIFYOPTIONS='-force-dlopen-rtld-now -record-dynamic-library-data=no -avoid-recording-system-calls=SYS_exit,SYS_poll,SYS_door -record-data=no' ./prog
// EXPECT: stdout ok 3
// EXPECT: files 1
// EXPECT: calls work 40
// EXPECT: edge task work 40

#include <stdio.h>
#define NOINLINE __attribute__((noinline))

int quantify_start_recording_data(void), quantify_stop_recording_data(void),
    quantify_save_data(void);

static volatile int sink;

NOINLINE void work(void) { sink++; }

NOINLINE int task(void) {
  int ok = quantify_start_recording_data();
  for (int i = 0; i < 40; i++)
    work();
  return ok + quantify_stop_recording_data();
}

int main(void) {
  for (int i = 0; i < 1000; i++)
    work();
  int ok = task();
  for (int i = 0; i < 1000; i++)
    work();
  printf("ok %d\n", ok + quantify_save_data());
  return 0;
}
