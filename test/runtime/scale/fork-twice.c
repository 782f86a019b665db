// Each child has the path of its own fork, though its parent has gone on to fork
// on another through the same coarse nodes. So has a grandchild.
//
// RUN: %program pass gcc
// START: FOOTFALL_OPTIONS=memory-budget=1 ./prog
// EXPECT: complete false
// EXPECT: calls usleep 12
// EXPECT: below usleep left
// EXPECT: below poll right

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static volatile long sink;

NOINLINE void split(int is_left) {
  if (fork() != 0)
    return;
  sink = fork();
  // Neither calls the other, which a sampled address would show.
  sink = is_left ? usleep(20000) : poll(0, 0, 20);
  _exit(wait(0) == 0);
}

NOINLINE void common(int is_left) { split(is_left), sink++; }
NOINLINE void left(void) { common(1), sink++; }
NOINLINE void right(void) { common(0), sink++; }

int main(void) {
  for (int i = 0; i < 6; i++)
    left(), right();
  while (wait(0) > 0)
    continue;
}
