// Grows the table of values, and turns it into running sums and back in place,
// since it is much of a large profile's memory.

#include "profile/Values.h"

namespace footfall::profile {

void ValueTable::reserve(size_t NumContexts, MetricId NumMetrics) {
  grow(0, NumMetrics);
  // Running sums have one more row.
  Cells.reserve((NumContexts + 1) * Width);
}

void ValueTable::grow(size_t NumContexts, MetricId NumMetrics) {
  if (NumMetrics > Width) {
    std::vector<uint64_t> Wider(Cells.size() / Width * NumMetrics);
    for (size_t Row = 0; Row != Cells.size() / Width; ++Row)
      llvm::copy(row(Row), &Wider[Row * NumMetrics]);
    Cells = std::move(Wider);
    Width = NumMetrics;
  }
  Cells.resize(std::max(Cells.size(), NumContexts * Width));
}

RunningSums::RunningSums(ValueTable Own, size_t NumContexts)
    : Sums(std::move(Own)) {
  Sums.Cells.resize((NumContexts + 1) * Sums.Width);
  std::vector<uint64_t> SoFar(Sums.Width);
  for (size_t Row = 0; Row <= NumContexts; ++Row)
    for (auto [Cell, Sum] : llvm::zip_equal(Sums.row(Row), SoFar))
      Sum += std::exchange(Cell, Sum);
}

RunningSums::RunningSums(const ValueTable &Own,
                         llvm::ArrayRef<uint32_t> Order) {
  size_t Width = Own.Width;
  Sums.grow(Order.size() + 1, Width);
  uint64_t *Before = Sums.Cells.data();
  for (size_t Row : Order) {
    std::transform(Before, Before + Width, &Own.Cells[Row * Width],
                   Before + Width, std::plus());
    Before += Width;
  }
}

ValueTable RunningSums::release() && {
  std::vector<uint64_t> &Cells = Sums.Cells;
  size_t Size = Cells.size() - Sums.Width;
  for (size_t I = 0; I != Size; ++I)
    Cells[I] = Cells[I + Sums.Width] - Cells[I];
  Cells.resize(Size);
  return std::move(Sums);
}

} // namespace footfall::profile
