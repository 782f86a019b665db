// Twenty thousand ended threads need no more memory than a few hundred. The size
// of the live file, which SIGKILL leaves behind, is the size of that memory.
//
// RUN: %program pass clang gcc
// START: { ./prog; } 2>/dev/null || true
// START: echo "large files $(find . -name '*.footfall' -size +500k | wc -l)"
// EXPECT: stdout large files 0
// EXPECT: forms live
// EXPECT: calls work 20000
// EXPECT: complete false

#include "../Inputs/keeper.h"

#include <pthread.h>

void *work(void *result) { return result; }

int main(void) {
  for (int i = 0; i < 20000; i++) {
    pthread_t thread;
    if (pthread_create(&thread, 0, work, 0) || pthread_join(thread, 0))
      return 1;
  }
  die_with_keeper();
}
