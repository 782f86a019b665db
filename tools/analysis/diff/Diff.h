// Two profiles side by side, in one figure: what changed in each function, and
// whether its calls or the cost of each call did it.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFF_H
#define FOOTFALL_ANALYSIS_DIFF_DIFF_H

#include "analysis/diff/Matching.h"
#include "analysis/totals/Figure.h"

namespace footfall::analysis {

/// One figure, before and after.
struct Change : Sides<uint64_t> {
  /// The largest difference that sampling alone would explain. Zero if both are
  /// exact.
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

/// So much of the metric.
struct Amount {
  /// Wraps round, as a Cost's cycles do.
  uint64_t Raw = 0;
  double Variance = 0;

  uint64_t value() const { return static_cast<int64_t>(Raw) < 0 ? 0 : Raw; }
  Amount &operator+=(const Amount &Other) {
    Raw += Other.Raw;
    Variance += Other.Variance;
    return *this;
  }
};

/// What one side has of a function or a path. If the metric is calls, Total has
/// those below it too.
struct Tally {
  uint64_t Calls = 0;
  Amount Self, Total;
  bool Ran = false;
};
using Tallies = Sides<Tally>;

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

enum class DiffOrder : uint8_t { Self, Total, Calls, Ratio };

/// Of those that both have, the one with the least noise that still shows cost.
/// Nothing if they have none in common.
std::optional<Figure> commonFigure(Sides<const Profile *> Profiles);

/// Functions are known by their ids in Match. The profiles must outlive it, and
/// both must have the metric.
class Diff {
public:
  Diff(Sides<const Profile *> Profiles, Figure Metric);

  const Sides<const Profile *> Profiles;
  const Figure Metric;
  const Matching Match;
  /// By id.
  std::vector<Tallies> Functions;

  bool has(Figure F) const {
    return hasFigure(*Profiles.Old, F) && hasFigure(*Profiles.New, F);
  }
  bool hasTotals() const {
    return Profiles.Old->HasTotals && Profiles.New->HasTotals;
  }
  /// Whether both counted the calls of this function.
  bool hasCalls(Index Id) const;

  /// Of the whole profiles, in any figure that both have.
  Change whole(Figure F) const;
  Change self(const Tallies &T) const { return change(T.Old.Self, T.New.Self); }
  Change total(const Tallies &T) const {
    return change(T.Old.Total, T.New.Total);
  }
  static Change calls(const Tallies &T) { return {{T.Old.Calls, T.New.Calls}}; }

  /// \p T is of the function \p Id, on all of its paths or on one.
  Mark markOf(Index Id, const Tallies &T) const;
  Mark markOf(Index Id) const { return markOf(Id, Functions[Id]); }
  /// Nothing unless it was called on both sides.
  std::optional<Cause> causeOf(Index Id, const Tallies &T) const;

  /// Whether \p A belongs above \p B. Changes beyond their error come first.
  bool ranksAbove(const Tallies &A, const Tallies &B, DiffOrder By) const;
  /// The ids of the listed functions that ran on either side.
  std::vector<Index> sorted(DiffOrder By) const;

  /// The side whose name and place stand for it: the new one, if it is there.
  Side shownSide(Index Id) const {
    return Match.Functions.Members[Id].New == None ? Side::Old : Side::New;
  }
  /// Null if that build has no such function.
  const profile::Function *function(Side S, Index Id) const {
    Index I = Match.Functions.Members[Id][S];
    return I == None ? nullptr : &Profiles[S]->Functions[I];
  }
  const profile::Function &function(Index Id) const {
    return *function(shownSide(Id), Id);
  }

  /// Whether the context only continues its parent's call, in another piece.
  bool continuesCall(Side S, Index Context) const;
  Tally tallyOf(Side S, Index Context) const;

private:
  /// What one sample stands for on average, or zero if the figure is exact.
  double stepOf(Side S, Figure F) const;
  Change change(const Amount &Old, const Amount &New) const;
  void addFunctions(Side S);

  Sides<Figures> Sums;
  Sides<double> Steps;
  /// The calls in all earlier contexts, if those are the metric.
  Sides<std::vector<uint64_t>> CallsBefore;
};

} // namespace footfall::analysis

#endif
