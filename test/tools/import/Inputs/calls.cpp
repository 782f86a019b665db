// Shared callees, recursion, a cycle and a callback, with enough work to sample.

#include <cstdlib>

#define KEEP __attribute__((noinline))

volatile unsigned long sink;
int scale = 1;

KEEP static void spin(int rounds) {
  for (int i = 0; i < rounds * scale; i++)
    sink = sink + i;
}

namespace sim {
struct Grid {
  KEEP void step(int rounds, const char *) { spin(rounds); }
};
} // namespace sim

KEEP int odd(int n);
KEEP int even(int n) {
  spin(200);
  return n ? odd(n - 1) + 1 : 0;
}
KEEP int odd(int n) {
  for (int i = 0; i < 300 * scale; i++)
    sink = sink + i;
  return n ? even(n - 1) + 1 : 0;
}

KEEP int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

KEEP int compare(const void *a, const void *b) {
  return *static_cast<const int *>(a) - *static_cast<const int *>(b);
}

int main(int count, char **words) {
  scale = count > 1 ? atoi(words[1]) : 1;
  sim::Grid grid;
  for (int i = 0; i < 30; i++)
    grid.step(100, "");
  sink = even(10) + odd(3) + fib(10);
  spin(1000);
  int numbers[] = {2, 1};
  qsort(numbers, 2, sizeof(int), compare);
}
