// How each function's cost grows, over runs of one program at several sizes.

#ifndef FOOTFALL_ANALYSIS_GROWTH_GROWTH_H
#define FOOTFALL_ANALYSIS_GROWTH_GROWTH_H

#include "analysis/diff/Diff.h"
#include "analysis/growth/Order.h"

#include <map>

namespace footfall::analysis {

struct Growth {
  struct Row {
    /// In the largest run's profile.
    Index Function;
    Trend Self, Total;
  };
  struct Loop : Row {
    profile::Position Where;
    Trend Trips;
  };
  std::vector<uint64_t> Sizes;
  /// The size to predict for.
  uint64_t Later = 0;
  MetricId Of = 0;
  Trend Whole;
  /// The listed functions that have any of it, with the most of their own at
  /// the later size first.
  std::vector<Row> Rows;
  /// Only for cycles, and in the same order.
  std::vector<Loop> Loops;
  /// The sum of the functions' own predictions.
  double Predicted = 0;

  /// Those whose own cost, or else whose total, grows faster.
  std::vector<const Row *> above(Order Limit) const;
};

/// Takes each of the smaller runs beside the largest, by rising size.
class GrowthSeries {
public:
  explicit GrowthSeries(std::vector<uint64_t> Sizes)
      : Sizes(std::move(Sizes)) {}

  void add(const Diff &D);
  /// \p Last was added last.
  Growth finish(const Diff &Last, uint64_t Later) const;

private:
  /// Each comparison numbers the largest run's functions anew.
  using Key = std::tuple<std::string, std::string, std::string>;
  static Key keyOf(const Profile &P, Index Function);
  std::vector<Growth::Loop> finishLoops(const Diff &Last) const;
  Trend trendOf(std::vector<Figures> Smaller, const Diff &Last,
                const Figures &Largest, Column Of, Index Function) const;

  const std::vector<uint64_t> Sizes;
  std::vector<Figures> Wholes;
  std::map<Key, std::vector<Figures>> ByFunction;
  /// A function, and a loop's file and line. Its trips stand as its calls.
  using LoopKey = std::tuple<Key, std::string, uint32_t>;
  std::map<LoopKey, std::vector<Figures>> ByLoop;
};

} // namespace footfall::analysis

#endif
