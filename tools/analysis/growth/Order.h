// The order of growth of one cost, from its values at a few sizes.

#ifndef FOOTFALL_ANALYSIS_GROWTH_ORDER_H
#define FOOTFALL_ANALYSIS_GROWTH_ORDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace footfall::analysis {

enum class Order : uint8_t {
  Constant,
  Log,
  Linear,
  LinearLog,
  Square,
  Cube,
  Worse
};

inline constexpr llvm::StringLiteral OrderNames[] = {
    "1", "log n", "n", "n log n", "n^2", "n^3", "worse"};

inline llvm::StringRef nameOf(Order O) {
  return OrderNames[static_cast<size_t>(O)];
}

/// Two would fit any order.
constexpr size_t FewestSizes = 3;

struct Point {
  double Size, Cost;
};

struct Trend {
  /// By rising size.
  std::vector<Point> Points;
  /// Nothing if none fits.
  std::optional<Order> Is;
  /// Of each order's term, if it is one below Worse.
  std::array<double, static_cast<size_t>(Order::Worse)> Factors{};

  /// Where there are no terms, it goes on as between the last two sizes.
  double predict(double Size) const;
  /// Where no order fits, whether it outgrew \p Limit at every step.
  bool exceeds(Order Limit) const;
};

/// \p Points are at least the fewest, by rising size. Costs that are not exact
/// may lie further from their curve.
Trend fitTrend(std::vector<Point> Points, bool IsExact);

} // namespace footfall::analysis

#endif
