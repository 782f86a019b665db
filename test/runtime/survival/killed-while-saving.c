// The program and its keeper are killed while a large set is being written.
// Only profiles are left.
//
// RUN: %program pass
// LEVELS: -O2
// START: { ./prog; } 2> /dev/null || echo "hidden $(ls -A | grep -c '^[.]')"
// EXPECT: calls leaf 1000000
// EXPECT: stdout hidden 0
// EXPECT: complete false

#include "../Inputs/keeper.h"
#include "../Inputs/large-tree.h"

#include <footfall.h>
#include <pthread.h>

static pid_t saver;

/// The keeper has the live file open, and then the new one too.
static int files_of_saver(void) {
  char link[64], target[4096], *here = getcwd(0, 0);
  int count = 0;
  for (int fd = 0; fd < 16; fd++) {
    snprintf(link, sizeof link, "/proc/%d/fd/%d", saver, fd);
    count += readlink(link, target, sizeof target) > 0 &&
             !strncmp(target, here, strlen(here));
  }
  free(here);
  return count;
}

static void *interrupt(void *unused) {
  while (files_of_saver() == 1)
    continue;
  kill(saver, SIGKILL);
  raise(SIGKILL);
  return unused;
}

int main(void) {
  pthread_t thread;
  FIVE(grow_tree), FIVE(grow_tree);
  saver = keeper();
  pthread_create(&thread, 0, interrupt, 0);
  usleep(20000);
  for (int i = 0; i < 1000; i++)
    footfall_annotate("not empty"), footfall_save();
}
