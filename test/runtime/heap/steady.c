// Neither memory nor the file grows with the length of a steady run, though it
// clears again and again. A live block takes at most 24 bytes.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog
// RUN: env FOOTFALL_OPTIONS='heap sample-addresses=no' ./prog > with.txt
// RUN: env FOOTFALL_OPTIONS='sample-addresses=no' ./prog > without.txt
// RUN: read grown full < with.txt; read _ plain < without.txt; \
// RUN:   test $grown -lt 500000 && test $((full - plain)) -le $((24 * 10000000))

#include <footfall.h>
#include <stdio.h>
#include <stdlib.h>

static long resident(void) {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  if (fscanf(file, "%*d %ld", &pages) != 1 || fclose(file))
    abort();
  return pages * 4096;
}

static void *window[1000];

__attribute__((noinline)) void serve(int rounds) {
  for (int i = 0; i < 100 * rounds; i++) {
    free(window[i % 1000]);
    window[i % 1000] = malloc(100);
    if (i % 100 == 0)
      footfall_clear();
  }
}

int main(void) {
  serve(500);
  long before = resident();
  serve(20000);
  long grown = resident() - before;
  // Of this size, each table is as empty as any gets.
  for (int i = 0; i < 10000000; i++)
    *(volatile char *)malloc(72) = 0;
  printf("%ld %ld\n", grown, resident());
}
