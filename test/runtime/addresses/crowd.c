// With more threads than can be sampled at once, or threads too brief for it,
// each figure is true or absent.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog
// RUN: ./prog 8 1 && %holds TRUE && %holds FEW && rm *.footfall
// RUN: ./prog 200 1 && %holds TRUE && rm *.footfall
// RUN: ./prog 4 500 && %holds TRUE
//
// TRUE: line("even") <= own("even") and line("odd") <= own("odd")
// TRUE: "kernel" not in metrics or own("even", "kernel") < 0.3 * own("even")
// TRUE: "page-faults" not in metrics or own("touch", "page-faults") > 0.7 * 64000
// TRUE: "page-faults" in metrics or "no page-faults metric" in notes
// FEW: line("even") > 0.9 * own("even") and line("odd") > 0.9 * own("odd")
// FEW: near(own("touch", "page-faults"), 64000, 0.05) or "could not be placed" in notes

#include "Inputs/work.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

static long all;

NOINLINE void even(void) {
  WORK(400 * MILLION / all); // @even
}

NOINLINE void odd(void) {
  WORK(200 * MILLION / all); // @odd
}

NOINLINE void touch(long count) {
  volatile char *pages = mmap(0, count * 4096, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void *)pages, count * 4096, MADV_NOHUGEPAGE);
  for (long i = 0; i < count; i++)
    pages[i * 4096] = 1;
}

static void *run(void *is_odd) {
  touch(64000 / all);
  is_odd ? odd() : even();
  return 0;
}

int main(int argc, char **argv) {
  static pthread_t threads[200];
  long together = atol(argv[1]), rounds = atol(argv[argc - 1]);
  for (all = together * rounds; rounds--;) {
    for (long i = 0; i < together; i++)
      pthread_create(&threads[i], 0, run, i % 2 ? threads : 0);
    for (long i = 0; i < together; i++)
      pthread_join(threads[i], 0);
  }
}
