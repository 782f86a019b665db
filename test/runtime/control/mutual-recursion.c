// Recursion counts once in a total, and a function that is first reached inside
// a recursion is charged with all that runs below it.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse
// START: ulimit -s 65536; ./prog
// EXPECT: edge ping pong 100001
// EXPECT: edge pong ping 100000
// EXPECT: edge pong detour 1
// EXPECT: edge detour ping 1
// EXPECT: top self_ns usleep
// EXPECT: more detour.total_waiting_ns ping.self_ns

#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile int sink;
void ping(int depth);

NOINLINE void detour(void) {
  ping(-1);
  sink++;
}

NOINLINE void pong(int depth) {
  if (depth == 0)
    detour();
  else
    ping(depth - 1);
  sink++;
}

NOINLINE void ping(int depth) {
  if (depth < 0)
    usleep(300000);
  else
    pong(depth);
  sink++;
}

int main(void) { ping(100000); }
