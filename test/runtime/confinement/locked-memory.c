// Under the usual limit of 8 MiB, a program with a larger tree than that locks
// all of its memory, and then starts threads and allocates.
//
// RUN: %program pass gcc pass+timeline
// START: ulimit -l 8192; if [ $(id -u) = 0 ]; then setpriv --bounding-set -ipc_lock ./prog; else ./prog; fi
// EXPECT: stdout locked 1
// EXPECT: edge control_loop level3 4

#include "../Inputs/large-tree.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

void *control_loop(void *unused) {
  level3();
  return unused;
}

static long locked_kilobytes(void) {
  char line[256];
  long locked = 0;
  for (FILE *status = fopen("/proc/self/status", "r");
       fgets(line, 256, status);)
    sscanf(line, "VmLck: %ld", &locked);
  return locked;
}

int main(void) {
  // An attempt that is too large anyway leaves locked what was locked.
  char *large =
      mmap(0, 16 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mlock((void *)&large, 1) || !mlockall(MCL_CURRENT) ||
      locked_kilobytes() != 4)
    return 3;
  munmap(large, 16 << 20);
  FIVE(grow_tree);
  if (mlockall(MCL_CURRENT | MCL_FUTURE))
    return 1;
  pthread_attr_t small;
  pthread_t threads[4];
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 65536);
  for (int i = 0; i < 4; i++)
    if (pthread_create(&threads[i], &small, control_loop, 0))
      return 2;
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], 0);
  char *volatile buffer = malloc(1 << 20);
  printf("locked %d\n", buffer && locked_kilobytes() > 2000);
}
