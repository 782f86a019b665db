// Two profiles side by side, in one metric: what changed in each function, and
// whether its calls or the cost of each call did it.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFF_H
#define FOOTFALL_ANALYSIS_DIFF_DIFF_H

#include "analysis/diff/Unify.h"
#include "analysis/totals/Flat.h"
#include "analysis/tree/CallTree.h"

namespace footfall::analysis {

/// One figure, before and after.
struct Change : Sides<uint64_t> {
  /// The largest difference that sampling or an estimate alone would explain.
  /// Zero if both are exact.
  uint64_t Error = 0;

  bool grew() const { return New > Old; }
  uint64_t size() const { return grew() ? New - Old : Old - New; }
  bool isSignificant() const { return size() > Error; }
  double delta() const {
    return (grew() ? 1 : -1) * static_cast<double>(size());
  }
  /// Nothing if it was zero.
  std::optional<double> ratio() const {
    if (!Old)
      return std::nullopt;
    return static_cast<double>(New) / static_cast<double>(Old);
  }
};

enum class Mark : uint8_t { Same, WithinError, Changed, Gone, New };

/// Of a change in a function's own cost.
struct Cause {
  /// The parts that are due to the number of calls, at their old cost, and to
  /// the cost of each. They add up to the change.
  double FromCalls = 0, FromEachCall = 0;
  Sides<double> EachCall;
  /// Beyond any error.
  bool CallsChanged = false, EachCallChanged = false;
};

struct DiffOrder {
  Column By;
  /// And not by the difference.
  bool IsByRatio = false;
};

/// Of those that both have, the one with the least noise that still shows cost.
/// Nothing if they have none in common.
std::optional<MetricId> commonMetric(Profiles Both);

/// It is cheap to make. What it is made from must outlive it.
class Diff {
public:
  /// The profiles are unified, and both have the metric.
  Diff(Profiles Both, Sides<const Flat *> Flats, const CommonIds &Files,
       MetricId Of)
      : Both(Both), Flats(Flats), Files(Files), Of(Of) {}

  const Profiles Both;
  const Sides<const Flat *> Flats;
  const CommonIds &Files;
  const MetricId Of;

  const Metric &metric() const { return Both.New->Metrics[Of]; }
  bool has(MetricId M) const { return Both.Old->has(M) && Both.New->has(M); }
  bool hasTotals() const { return Both.Old->HasTotals && Both.New->HasTotals; }
  /// Whether neither side's figure is unknown.
  bool knows(const Tallies &T, Column C, Owner Whose) const;
  /// Whether both counted the calls of this function.
  bool hasCalls(Index Function) const {
    return knows({}, {metric::Calls}, {Function});
  }

  size_t numFunctions() const { return Both.New->Functions.size(); }
  Tallies talliesOf(Index Function) const {
    return {{Flats.Old->Rows[Function], Flats.New->Rows[Function]}, {Function}};
  }
  /// A context stays in the tree when its figures are cleared or filtered out.
  static bool ran(const Figures &F) { return F.Total.any() || F.Self.any(); }
  bool ran(Side S, Index Function) const {
    return ran(Flats[S]->Rows[Function]);
  }

  /// In any metric that both have.
  Change change(const Tallies &T, Column C) const;
  Change whole(MetricId M) const {
    return change({{Flats.Old->whole(), Flats.New->whole()}}, {M});
  }
  Change self(const Tallies &T) const { return change(T, {Of}); }
  Change total(const Tallies &T) const {
    return change(T, {Of, Extent::Total});
  }
  static Change calls(const Tallies &T) {
    return {{T.Old.calls(), T.New.calls()}};
  }

  /// \p T is of the function, on all of its paths or on one.
  Mark markOf(Index Function, const Tallies &T) const;
  Mark markOf(Index Function) const {
    return markOf(Function, talliesOf(Function));
  }
  /// Nothing unless it was called on both sides.
  std::optional<Cause> causeOf(Index Function, const Tallies &T) const;

  /// Greater is better. Changes beyond their error come first.
  Rank rankOf(const Tallies &T, DiffOrder Order) const;
  /// The listed functions that ran on either side, best first.
  std::vector<Index> sorted(DiffOrder Order) const;

  /// Null if that build has no such function.
  const profile::Function *function(Side S, Index Function) const {
    const profile::Function &F = Both[S]->Functions[Function];
    return F.IsAbsent ? nullptr : &F;
  }
  const profile::Function &function(Index Function) const {
    return *function(shownSide(Both, Function), Function);
  }

private:
  /// Whether either side's figure is a count from coarse contexts.
  bool isDealtOut(const Tallies &T, Column C) const;
  /// Zero if the metric is exact.
  double varianceOf(Side S, const Tallies &T, Column C) const;
};

} // namespace footfall::analysis

#endif
