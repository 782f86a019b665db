// A master leaves the network, shuts itself into an empty directory and gives up
// root. Only then does it fork. Nothing is made in the jail, and the keeper's
// rights do not let the program save where it may not write.
//
// RUN: %program pass gcc pass+timeline
// REQUIRES: root, namespaces
// START: mkdir -m 777 jail; mkdir -m 755 private; ./prog 2> errors; find jail private -mindepth 1 | wc -l
// START: grep -o 'Permission denied' errors
// EXPECT: stdout saved 0 0
// EXPECT: stdout 0
// EXPECT: stdout Permission denied
// EXPECT: calls request 120
// EXPECT: top self_waiting_ns usleep
// EXPECT: files 4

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
  int inside = footfall_save_to("private/");
  printf("saved %d %d\n", inside, footfall_save_to("../"));
}
