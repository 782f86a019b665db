// The source lines of two profiles, side by side.

#ifndef FOOTFALL_ANALYSIS_DIFF_DIFFLINES_H
#define FOOTFALL_ANALYSIS_DIFF_DIFFLINES_H

#include "analysis/diff/Diff.h"
#include "analysis/source/Sources.h"

#include <functional>
#include <map>

namespace footfall::analysis {

/// Each side's source, read on demand. A file that changed after that side was
/// built counts as missing.
class DiffSources {
public:
  /// \p MayRead is as for findSource.
  DiffSources(Profiles Both, PathMap Map,
              std::function<bool(llvm::StringRef)> MayRead = {})
      : Both(Both), Map(std::move(Map)), MayRead(std::move(MayRead)) {}

  /// Without the blanks round it. Nothing if it is not known.
  std::optional<llvm::StringRef> line(Side S, profile::Position Where);

private:
  struct Text {
    std::string Whole;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };

  Profiles Both;
  PathMap Map;
  std::function<bool(llvm::StringRef)> MayRead;
  Sides<std::map<Index, Text>> Files;
};

struct LineTally {
  /// In that side's own files. No file if the line is only on the other side.
  profile::Position Where;
  uint64_t Count = 0;
  /// Its calls are those that it made, which are known at function granularity
  /// too.
  Values Self;

  bool exists() const { return Where.File != None; }
};

/// One line's code in one function, which may have inlined it.
struct LineDiff : Sides<LineTally> {
  Index Function = None;
  bool IsInlined = false;

  /// By what is exact, and by the metric that is compared. A line that has only
  /// moved is the same.
  Mark Is = Mark::Same;

  Change change(const Diff &D, MetricId Of) const {
    return D.change({{{Old.Self}, {New.Self}}, {.IsWithinFunction = true}},
                    {Of});
  }
  bool hasChanged() const {
    return Is != Mark::Same && Is != Mark::WithinError;
  }
};

/// The lines of the functions in \p Wanted, by function. A function's own
/// lines come first, in order. A figure that either profile lacks is zero on
/// both sides. \p Sources makes the alignment surer, and may be null.
std::vector<LineDiff> compareLines(const Diff &D, llvm::ArrayRef<Index> Wanted,
                                   DiffSources *Sources);

/// Which figures the lines of a comparison have.
struct LineColumns {
  bool Count;
  std::vector<MetricId> Metrics;

  bool has(MetricId Of) const { return llvm::is_contained(Metrics, Of); }
};
LineColumns lineColumns(const Diff &D);

/// For the new side's lines in these functions, the old side's that they are.
std::map<profile::Position, profile::Position>
pairLines(const Diff &D, llvm::ArrayRef<Index> Wanted, DiffSources *Sources);

} // namespace footfall::analysis

#endif
