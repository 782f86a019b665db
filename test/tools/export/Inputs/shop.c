// Has what exports get wrong: recursion, a callback, threads, a child process,
// waiting, an inlined function, and code that never runs.
#include "shop.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

KEEP void spin(int rounds) {
  for (int i = 0; i < rounds; i++)
    sink = twice(sink);
}

KEEP int odd(int n);
KEEP int even(int n) {
  spin(20000);
  return n ? odd(n - 1) + sink % 2 : 1;
}
KEEP int odd(int n) { return n ? even(n - 1) + sink % 2 : 0; }

KEEP int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) + sink % 2; }

KEEP static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

KEEP void never(void) { sink = 7; }

KEEP static void *worker(void *unused) {
  spin(3000000);
  return unused;
}

int main(int count, char **words) {
  (void)words;
  int prices[] = {5, 3, 8, 1};
  qsort(prices, 4, sizeof(int), compare);
  if (count > 5)
    never();
  even(10 * count);
  fib(15 * count);
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
  if (fork() == 0) {
    spin(1000000);
    return 0;
  }
  wait(NULL);
  return usleep(20000);
}
