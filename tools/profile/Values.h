// A number for each metric: of one thing, and of every context.

#ifndef FOOTFALL_PROFILE_VALUES_H
#define FOOTFALL_PROFILE_VALUES_H

#include "profile/Metrics.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace footfall::profile {

/// Sums wrap round. Cycles can be "negative" in a part of a profile, where a
/// frame was live at a save, and then they read as none.
inline uint64_t readable(MetricId Of, uint64_t Raw) {
  return Of == metric::Cycles && static_cast<int64_t>(Raw) < 0 ? 0 : Raw;
}

/// The values of a run of contexts, still in their table.
struct ValueSpan {
  const uint64_t *Before, *After;
  MetricId Size;

  uint64_t raw(MetricId Of) const {
    return Of < Size ? After[Of] - Before[Of] : 0;
  }
  uint64_t operator[](MetricId Of) const { return readable(Of, raw(Of)); }
  MetricId size() const { return Size; }
};

/// A metric that was never added to is zero.
class Values {
public:
  Values() = default;
  Values(ValueSpan Span) { *this += Span; }
  Values(std::initializer_list<std::pair<MetricId, uint64_t>> Some) {
    for (auto [Of, Value] : Some)
      at(Of) += Value;
  }

  uint64_t raw(MetricId Of) const { return Of < size() ? Items[Of] : 0; }
  uint64_t operator[](MetricId Of) const { return readable(Of, raw(Of)); }
  uint64_t &at(MetricId Of) {
    widen(Of + 1);
    return Items[Of];
  }
  MetricId size() const { return Items.size(); }
  bool any() const { return llvm::any_of(Items, std::identity()); }

  template <typename Others> Values &operator+=(const Others &More) {
    widen(More.size());
    for (MetricId Of = 0, End = More.size(); Of != End; ++Of)
      Items[Of] += More.raw(Of);
    return *this;
  }

private:
  void widen(MetricId Size) {
    if (Size > size())
      Items.resize(Size);
  }

  llvm::SmallVector<uint64_t, metric::NumUsual> Items;
};

/// Each context's own values, while a profile is being made. It grows as it is
/// written to.
class ValueTable {
public:
  uint64_t raw(size_t Context, MetricId Of) const {
    size_t At = Context * Width + Of;
    return Of < Width && At < Cells.size() ? Cells[At] : 0;
  }
  /// The reference lasts until the next call.
  uint64_t &at(size_t Context, MetricId Of) {
    if (Of >= Width || Context * Width >= Cells.size()) [[unlikely]]
      grow(Context + 1, Of + 1);
    return Cells[Context * Width + Of];
  }
  template <typename Others> void add(size_t Context, const Others &More) {
    for (MetricId Of = More.size(); Of--;)
      at(Context, Of) += More.raw(Of);
  }
  /// Growing a large table copies it. Pages that are never used cost nothing.
  void reserve(size_t NumContexts, MetricId NumMetrics);
  void grow(size_t NumContexts, MetricId NumMetrics = 0);
  llvm::MutableArrayRef<uint64_t> row(size_t Context) {
    return {&Cells[Context * Width], Width};
  }

private:
  friend class RunningSums;

  MetricId Width = metric::NumUsual;
  std::vector<uint64_t> Cells;
};

/// For each context, the sums of all the contexts before it. In preorder, one
/// subtraction then gives a context's own values, or those of its whole
/// subtree.
class RunningSums {
public:
  RunningSums() : RunningSums({}, 0) {}
  RunningSums(ValueTable Own, size_t NumContexts);
  /// Of these rows, in this order.
  RunningSums(const ValueTable &Own, llvm::ArrayRef<uint32_t> Order);

  ValueSpan between(size_t First, size_t End) const {
    return {&Sums.Cells[First * Sums.Width], &Sums.Cells[End * Sums.Width],
            Sums.Width};
  }
  /// Back to each context's own values.
  ValueTable release() &&;

private:
  ValueTable Sums;
};

} // namespace footfall::profile

#endif
