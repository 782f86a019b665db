// A line is entered once for each call on it, however the inlined code loops and
// whatever blocks of no line the optimiser leaves in it.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// EXPECT: calls count_hits 100

#include <set>

static volatile int rounds = 9;

extern "C" __attribute__((noinline)) long
count_hits(const std::set<std::pair<int, int>> &cells, int x) {
  long hits = 0;
  for (int i = 0; i < rounds; i++)
    hits += cells.count({x + i / 3, i % 3}); // COUNT: 900
  return hits;
}

int main() {
  std::set<std::pair<int, int>> cells;
  for (int i = 0; i < 50; i++)
    cells.insert({i, i % 3});
  long hits = 0;
  for (int x = 0; x < 100; x++)
    hits += count_hits(cells, x);
  return hits == 0;
}
