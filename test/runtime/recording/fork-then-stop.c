// A child records as its parent did at the fork, whatever the parent does next.
//
// RUN: %program pass clang gcc pass+timeline
// EXPECT: calls work 20

#include <footfall.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;
__attribute__((noinline)) void work(void) { sink++; }

int main(void) {
  for (int i = 0; i < 20; i++) {
    footfall_start_recording();
    if (fork() == 0) {
      work();
      _exit(0);
    }
    footfall_stop_recording();
    wait(0);
  }
}
