// A shell knows footfall run's process id, and not its program's.
//
// RUN: %fresh && gcc -O1 %s -o prog && mkfifo in out
// RUN: footfall run --quiet -- ./prog < in > out & exec 3> in; read pid < out; \
// RUN:   test $! != $pid && footfall top $! --count 1 | FileCheck %s && \
// RUN:   rm *.footfall && %refuses footfall top $pid | FileCheck %s --check-prefix=REMOVED; \
// RUN:   status=$?; exec 3>&-; wait; test $status = 0
//
// CHECK: ./prog (pid {{[0-9]+}}) is still running
// CHECK: {{ 1 +main}}
// REMOVED: has probes, but no profile that can be read; its file was removed

#include <stdio.h>
#include <unistd.h>

int main(void) {
  alarm(60);
  printf("%d\n", getpid());
  fflush(stdout);
  return getchar() != EOF;
}
