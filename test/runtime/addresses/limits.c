// Sampling leaves the descriptors that a save needs. Page faults stay in their
// function after a burst, and those of the program after an exec are not counted.
//
// RUN: %scratch
// RUN: footfall-cc -O2 -pthread %s -o prog && cc -O2 -DPLAIN %s -o next
// RUN: for limit in 100 128 160; do (ulimit -n $limit && ./prog threads) || exit 1; done
// RUN: for run in 1 2 3; do rm *.footfall && ./prog burst && %holds BURST || exit 1; done
// RUN: for run in 1 2 3; do rm *.footfall && ./prog exec && %holds EXEC || exit 1; done
//
// BURST: "page-faults" not in metrics or total("second", "page-faults") < 300 + 0.05 * 40000
// EXEC: whole("page-faults") < 1000 and "page-faults" not in notes

#include "Inputs/work.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static char *map(long pages) {
  char *start = mmap(0, pages * 4096, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(start, pages * 4096, MADV_NOHUGEPAGE);
  return start;
}

NOINLINE void first(volatile char *pages) {
  for (long i = 0; i < 40000; i++)
    pages[i * 4096] = 1;
}

#ifdef PLAIN
int main(void) { first(map(40000)); }
#else
#include <footfall.h>

NOINLINE void second(volatile char *pages) {
  for (long i = 0; i < 300; i++)
    pages[i * 4096] = 2;
}

enum { THREADS = 60 };
static pthread_barrier_t barrier;

static void *work(void *result) {
  WORK(2 * MILLION);
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  return result;
}

static int save_among_threads(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, 0, THREADS + 1);
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], 0, work, 0))
      return 0;
  pthread_barrier_wait(&barrier);
  return footfall_save();
}

int main(int argc, char **argv) {
  char way = argv[argc - 1][0];
  if (way == 't')
    return !save_among_threads();
  char *pages = map(300);
  if (way == 'b')
    first(map(40000));
  second(pages);
  return way == 'e' ? execl("./next", "next", (char *)0) : 0;
}
#endif
