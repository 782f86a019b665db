// Code without probes forks in each way that runs no fork handler. The children
// make only calls that their parent has made before, which need no help from
// the runtime, and they never return to it. Each still counts on its own.
//
// RUN: %program pass gcc pass+timeline
// BUILD: $PLAIN -DPLAIN -fPIC -shared $SRC -o plain.so
// BUILD: $CC $CFLAGS $SRC ./plain.so -o prog
// EXPECT: calls work 7000000
// EXPECT: files 4

#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

long split(int way), finish(long child);

#ifdef PLAIN
long split(int way) {
  return way == 0   ? -1
         : way == 1 ? _Fork()
         : way == 2 ? syscall(SYS_fork)
                    : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

long finish(long child) {
  if (!child)
    execl("/bin/true", "true", (char *)0);
  return wait(0);
}
#else
static volatile int sink, ways = 4;
__attribute__((noinline)) void work(void) { sink++; }

int main(void) {
  for (int way = 0; way < ways; way++) {
    long child = split(way);
    for (int i = 0; i < 1000000; i++)
      work();
    finish(child);
  }
}
#endif
