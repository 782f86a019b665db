// Conway's Game of Life, as a small program to try Footfall on.

#include <cstdio>
#include <set>
#include <unistd.h>

using Cell = std::pair<int, int>;

class Grid {
public:
  explicit Grid(std::set<Cell> start) : alive(std::move(start)) {}
  size_t population() const { return alive.size(); }
  __attribute__((noinline)) void step();

private:
  __attribute__((noinline)) bool survives(Cell cell) const;
  std::set<Cell> alive;
};

bool Grid::survives(Cell cell) const {
  int around = 0;
  for (int i = 0; i < 9; i++)
    around += alive.count({cell.first + i / 3 - 1, cell.second + i % 3 - 1});
  return around == 3 || (around == 4 && alive.count(cell));
}

void Grid::step() {
  std::set<Cell> next;
  for (auto [x, y] : alive)
    for (int i = 0; i < 9; i++) {
      Cell near(x + i / 3 - 1, y + i % 3 - 1);
      if (survives(near))
        next.insert(near);
    }
  if (next.empty())
    std::puts("Everything died.");
  alive.swap(next);
}

int main() {
  Grid grid({{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}});
  for (int generation = 1; generation <= 1000; generation++) {
    grid.step();
    if (generation % 250 == 0) {
      std::printf("%d: %zu cells\n", generation, grid.population());
      usleep(20000);
    }
  }
}
