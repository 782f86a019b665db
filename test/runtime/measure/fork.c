// A child starts from zero, in contexts that it has from its parent. That holds
// without fork handlers, and for a child that cannot reach its parent's keeper.
//
// RUN: %program pass gcc pass+timeline
// BUILD: $PLAIN -DPLAIN -I$(dirname $(command -v footfall))/../include -c $SRC -o plain.o
// BUILD: $CC $CFLAGS $SRC plain.o -o prog
// EXPECT: amount rows add 1111
// EXPECT: amount rows only_adds 50000
// EXPECT: amount rows main 0 51111
// EXPECT: files 5
// EXPECT: complete false

#include "../Inputs/keeper.h"

#include <footfall.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#define NOINLINE __attribute__((noinline))

void only_adds(void);

#ifdef PLAIN
// No probe counts in the child, so only the amount leads to its context.
void only_adds(void) {
  if (fork() == 0)
    exit(!footfall_count("rows", 50000));
  wait(0);
}
#else
static volatile int sink, generations = 4;

NOINLINE void add(int amount) {
  footfall_count("rows", amount);
  sink++;
}

NOINLINE long split(int generation) {
  if (generation == 1)
    return syscall(SYS_fork);
  if (generation == 2) {
    pid_t gone = keeper();
    kill(gone, SIGKILL);
    for (int tries = 0; tries != 200 && kill(gone, 0) == 0; tries++)
      usleep(1000);
  }
  return fork();
}

int main(void) {
  only_adds();
  for (int generation = 0, amount = 1;; generation++, amount *= 10) {
    add(amount);
    if (generation + 1 == generations || split(generation))
      break;
  }
  wait(0);
  return 0;
}
#endif
