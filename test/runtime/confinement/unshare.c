// The kernel refuses a new user namespace to a process that has threads. Code
// without probes asks for one.
//
// RUN: %program pass gcc pass+timeline
// REQUIRES: namespaces
// BUILD: $PLAIN -DPLAIN -fPIC -shared $SRC -o plain.so
// BUILD: $CC $CFLAGS $SRC ./plain.so -o prog
// EXPECT: stdout result 0
// EXPECT: top self_ns usleep

#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

int isolate(void);

#ifdef PLAIN
int isolate(void) { return unshare(CLONE_NEWUSER); }
#else
int main(void) {
  printf("result %d\n", isolate());
  usleep(200000);
}
#endif
