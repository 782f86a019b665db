// A little of everything that a report has to show.

namespace sim {
volatile int sink;

inline int clamp(int value) {
  if (value > 1000)
    return sink;
  return value;
}

struct Grid {
  __attribute__((noinline)) void step(int amount) {
    sink = clamp(amount);
    if (amount < 0)
      reset();
  }
  __attribute__((noinline)) void step(double) { sink = 2; }
  __attribute__((noinline)) void reset() { sink = 0; }
};

template <typename First, typename Second> struct LongAndWindingPair {};
using Inner = LongAndWindingPair<Grid, Grid>;
using Nested = LongAndWindingPair<Inner, LongAndWindingPair<Inner, Inner>>;

template <typename T> __attribute__((noinline)) void visit(T, int depth) {
  if (depth)
    visit(T(), depth - 1);
  sink = depth;
}
} // namespace sim

int main(int count, char **) {
  sim::Grid grid;
  for (int i = 0; i < 30 * count; i++)
    grid.step(i + sim::sink % 2);
  grid.step(0.5);
  sim::visit(sim::Nested(), 4 * count);
}
