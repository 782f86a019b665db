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
  std::vector<uint64_t> Sizes;
  /// The size to predict for.
  uint64_t Later = 0;
  MetricId Of = 0;
  Trend Whole;
  /// The listed functions that have any of it, with the most of their own at
  /// the later size first.
  std::vector<Row> Rows;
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
  Trend trendOf(std::vector<Figures> Smaller, const Diff &Last,
                const Figures &Largest, Extent Over, Index Function) const;

  const std::vector<uint64_t> Sizes;
  std::vector<Figures> Wholes;
  std::map<Key, std::vector<Figures>> ByFunction;
};

/// Whether most of the old side's own functions are not in the new side's
/// build.
bool areOfDifferentPrograms(const Diff &D);

} // namespace footfall::analysis

#endif
