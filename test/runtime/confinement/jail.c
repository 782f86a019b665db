// A master leaves the network, shuts itself into an empty directory and gives up
// root. Only then does it fork. Only what it asks for is made in the jail,
// and the keeper's rights do not let it save where it may not write.
//
// RUN: %program pass gcc pass+timeline
// REQUIRES: root, namespaces
// START: mkdir -m 777 jail; mkdir -m 755 private jail/private; ./prog 2> errors; find jail private -mindepth 1 | sort | xargs
// START: grep -o 'Permission denied' errors
// EXPECT: stdout saved 0 0 1
// EXPECT: stdout jail/private jail/set.footfall
// EXPECT: stdout Permission denied
// EXPECT: calls request 120
// EXPECT: top self_waiting_ns usleep
// EXPECT: files 5

#define _GNU_SOURCE
#include <footfall.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;
__attribute__((noinline)) void request(void) { sink++; }

int main(void) {
  if (unshare(CLONE_NEWNET) || chroot("jail") || chdir("/") || setgid(65534) ||
      setuid(65534))
    return 1;
  for (int worker = 0; worker < 3; worker++)
    if (fork() == 0) {
      for (int i = 0; i < 40; i++)
        request();
      return usleep(100000);
    }
  while (wait(0) > 0)
    continue;
  int outside = footfall_save_to("private/");
  int forbidden = footfall_save_to("/private/");
  printf("saved %d %d %d\n", outside, forbidden,
         footfall_save_to("/set.footfall"));
}
