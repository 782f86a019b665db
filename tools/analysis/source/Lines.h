// Figures for each source line.

#ifndef FOOTFALL_ANALYSIS_SOURCE_LINES_H
#define FOOTFALL_ANALYSIS_SOURCE_LINES_H

#include "analysis/totals/Flat.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <deque>
#include <map>

namespace footfall::analysis {

/// Counting lines takes time, so a view says which it wants.
struct LineScope {
  /// None for all.
  Index File = None;
  /// Whose code, inlined code included. Empty for all.
  llvm::ArrayRef<Index> Functions;
  /// And loops.
  bool HasBranches = true;
};

/// For each function, the part of its own cycles that prices its calls into
/// libraries. Empty where a filter or --inlined has changed its own cycles.
std::vector<uint64_t> sumLibraryCycles(const Profile &P);

/// One for each copy of each line's code, and for each spot.
std::vector<profile::Line> listLines(const Profile &P, LineScope Scope = {});
/// The same, without holding them all.
void forEachLine(const Profile &P, LineScope Scope,
                 llvm::function_ref<void(profile::Line &)> Visit);

/// Over all the copies of a line's code.
struct LineFigures {
  /// As in profile::Line.
  Values Self, Inlined;
  std::optional<uint64_t> Count;
  /// It ran, but no copy of it ran all of its code.
  bool IsPartial = false;
  uint64_t LoopEntries = 0, LoopTrips = 0;
  /// Branches that lead to the same lines are added together.
  std::vector<std::vector<profile::Way>> Branches;

  void add(const profile::Line &L);
  /// Of its own code.
  Figure self(const Profile &P, MetricId Of) const;
  uint64_t samples(const Profile &P) const {
    return samplesBehind(P, {Self}, Extent::Self, {.IsWithinFunction = true});
  }
  /// The time of one execution, with the code that it inlines, in nanoseconds.
  std::optional<double> eachNs(const Profile &P) const;
};

using LineMap = std::map<profile::Position, LineFigures>;

LineMap sumLines(llvm::ArrayRef<profile::Line> Lines);

/// The counts and own values of all of a profile's lines, in a tenth of the
/// memory that a LineMap takes.
class LineSums {
public:
  /// With \p KeepsFunctions, each function's copy of a line is apart.
  explicit LineSums(const Profile &P, bool KeepsFunctions = false);

  struct Row : LineFigures {
    /// None unless functions are kept.
    Index Function;
    profile::Position Where;
  };
  /// By function and position. Nothing after the last.
  std::optional<Row> next();
  bool empty() const { return Parts.empty(); }

private:
  static constexpr MetricId InlinedTime = None - 1;

  struct Part {
    Index Function;
    profile::Position Where;
    /// None for the line's count, or InlinedTime.
    MetricId Of;
    uint64_t Value;

    auto key() const { return std::tie(Function, Where); }
  };
  std::deque<Part> Parts;
};

} // namespace footfall::analysis

#endif
