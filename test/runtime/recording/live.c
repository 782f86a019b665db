// Reads a program while it runs. It waits for its input to close.
//
// RUN: %scratch && footfall-cc -O2 %s -o prog && mkfifo in out
// RUN: ./prog < in > out & exec 3> in; read pid < out; \
// RUN:   footfall top $pid --count 2 --interval 10 | FileCheck %s --check-prefixes=LIVE,AGAIN && \
// RUN:   footfall report | FileCheck %s --check-prefix=LIVE && \
// RUN:   footfall report --json | grep '"complete":false.*"ending":"running"' && \
// RUN:   %refuses sh -c 'exec footfall top $$' | FileCheck %s --check-prefix=PLAIN; \
// RUN:   status=$?; exec 3>&-; wait; test $status = 0
// RUN: footfall report | FileCheck %s --check-prefix=DONE --implicit-check-not=Incomplete
// RUN: %refuses footfall top 4194305 | FileCheck %s --check-prefix=GONE
//
// LIVE: is still running
// LIVE: 1,234 work
// AGAIN: is still running
// AGAIN: 1,234 work
// PLAIN: is not writing a profile; build its program with footfall-cc
// DONE: exited with status 0
// GONE: no process has the id 4194305

#include <stdio.h>
#include <unistd.h>

static volatile int sink;
__attribute__((noinline)) void work(void) { sink++; }

int main(void) {
  alarm(60);
  for (int i = 0; i < 1234; i++)
    work();
  printf("%d\n", getpid());
  fflush(stdout);
  return getchar() != EOF;
}
