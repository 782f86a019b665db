// The functions that clang outlines for OpenMP get probes, in every thread.
//
// REQUIRES: openmp
// RUN: %program
// BUILD: $CC $CFLAGS -Werror -fopenmp $SRC -o prog
// EXPECT: calls in_loop 1000
// EXPECT: calls in_task 20
// EXPECT: stdout 499500

#include <stdio.h>

static volatile int zero;
__attribute__((noinline)) int in_loop(int i) { return i + zero; }
__attribute__((noinline)) int in_task(void) { return zero; }

int main(void) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(3)
  for (int i = 0; i < 1000; i++) {
    sum += in_loop(i); // COUNT: 1000
  }
#pragma omp parallel num_threads(3)
#pragma omp single
  for (int i = 0; i < 20; i++)
#pragma omp task
    in_task();
  printf("%d\n", sum);
}
