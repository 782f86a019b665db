// `top` covers a server's forked workers, with their sum or their last interval.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog
// RUN: sh -c './prog > ready.txt & for try in $(seq 200); do sleep 0.1; \
// RUN:   test $(wc -l < ready.txt) = 3 && break; done; \
// RUN:   footfall top --count 1 --metric calls $! > sum.txt; \
// RUN:   footfall top --count 2 --last --interval 300 --metric calls $! > last.txt; \
// RUN:   touch stop; wait'
// RUN: FileCheck %s < sum.txt
// CHECK-COUNT-4: is still running after
// CHECK: 300,000 warm_up
// RUN: FileCheck %s --check-prefix=LAST --implicit-check-not=warm_up < last.txt
// LAST: In the last interval:
// LAST: {{ [0-9]+ serve }}
// LAST: In the last interval:
// LAST: {{ [0-9]+ serve }}

#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) void warm_up(void) { sink++; }
__attribute__((noinline)) void serve(void) { sink++; }

int main(void) {
  for (int i = 0; i < 3; i++)
    if (fork() == 0) {
      for (int call = 0; call < 100000; call++)
        warm_up();
      (void)!write(1, "\n", 1);
      for (int left = 3000; left && access("stop", F_OK); left--) {
        serve();
        usleep(10000);
      }
      return 0;
    }
  while (wait(0) > 0)
    continue;
}
