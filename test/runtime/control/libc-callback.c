// Is called back from uninstrumented libc code; sorting two elements takes
// exactly one comparison.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// RUN: %program pass+coarse gcc+coarse
// EXPECT: stdout comparisons 100 sorted 100
// EXPECT: calls sort_pair 100
// EXPECT: calls compare 100
// EXPECT: calls tally 200
// EXPECT: edge compare tally 100
// EXPECT: edge sort_pair tally 100
// EXPECT: edge qsort compare 100
// EXPECT: unprobed qsort
// EXPECT: calls qsort 100

#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

static volatile int comparisons, sorted;

NOINLINE void tally(volatile int *counter) { ++*counter; }

NOINLINE int compare(const void *a, const void *b) {
  tally(&comparisons);
  return *(const int *)a - *(const int *)b;
}

NOINLINE void sort_pair(int first) {
  int pair[2] = {first, 50};
  qsort(pair, 2, sizeof pair[0], compare);
  tally(&sorted);
  if (pair[0] > pair[1])
    abort();
}

int main(void) {
  for (int i = 0; i < 100; i++)
    sort_pair(i);
  printf("comparisons %d sorted %d\n", comparisons, sorted);
  return 0;
}
