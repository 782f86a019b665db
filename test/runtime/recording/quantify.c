// The rest of Quantify's API, under the second of its users' option lines.
//
// RUN: %program pass clang gcc pass+timeline
// START: QUANTIFYOPTIONS='-api-handler-signals=SIGUSR1,SIGUSR2 -max_threads=400 -record-child-process-data' ./prog
// START: echo part.*.footfall | sed 's/[0-9][0-9]*/N/'
// EXPECT: stdout 1 1 1 0 1 1 1 0 1 1 4 0 1 0
// EXPECT: stdout part.N.footfall
// EXPECT: calls work 2
// EXPECT: stderr footfall: cannot write /dev/null/x.footfall: Not a directory; the data is kept for the next save

#include <signal.h>
#include <stdio.h>

int quantify_is_running(void), quantify_is_recording_data(void),
    quantify_clear_data(void), quantify_add_annotation(char *),
    quantify_save_data_to_file(char *),
    quantify_stop_recording_system_calls(void),
    quantify_start_recording_system_calls(void),
    quantify_is_recording_system_calls(void),
    quantify_stop_recording_dynamic_library_data(void),
    quantify_start_recording_dynamic_library_data(void),
    quantify_is_recording_dynamic_library_data(void);

static volatile int sink;
__attribute__((noinline)) void work(void) { sink++; }
static void show(int result) { printf("%d ", result); }

int main(void) {
  work();
  raise(SIGUSR2);
  show(quantify_is_running());
  show(quantify_is_recording_data());
  show(quantify_stop_recording_system_calls());
  show(quantify_is_recording_system_calls());
  show(quantify_start_recording_system_calls());
  show(quantify_is_recording_system_calls());
  show(quantify_stop_recording_dynamic_library_data());
  show(quantify_is_recording_dynamic_library_data());
  show(quantify_start_recording_dynamic_library_data());
  show(quantify_is_recording_dynamic_library_data());
  show(quantify_add_annotation("note"));
  show(quantify_add_annotation(0));
  work();
  show(quantify_save_data_to_file("part.%p"));
  work();
  printf("%d\n", quantify_save_data_to_file("/dev/null/x"));
}
