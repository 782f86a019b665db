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
  DiffSources(Sides<const Profile *> Profiles, PathMap Map,
              std::function<bool(llvm::StringRef)> MayRead = {})
      : Profiles(Profiles), Map(std::move(Map)), MayRead(std::move(MayRead)) {}

  /// Without the blanks round it. Nothing if it is not known.
  std::optional<llvm::StringRef> line(Side S, profile::Position Where);

private:
  struct Text {
    std::string Whole;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };

  Sides<const Profile *> Profiles;
  PathMap Map;
  std::function<bool(llvm::StringRef)> MayRead;
  Sides<std::map<Index, Text>> Files;
};

struct LineTally {
  /// In that side's own files. No file if the line is only on the other side.
  profile::Position Where;
  uint64_t Count = 0, Cycles = 0, TimeNs = 0;
  /// That the line made. They are known at function granularity too.
  uint64_t Calls = 0;

  bool exists() const { return Where.File != None; }
  auto figures() const { return std::tie(Count, Cycles, TimeNs, Calls); }
};

/// One line's code in one function, which may have inlined it.
struct LineDiff : Sides<LineTally> {
  /// An id in the Diff.
  Index Function = None;
  bool IsInlined = false;

  /// A line that has only moved is the same.
  Mark mark() const;
};

/// The lines of the functions with these ids, in order of id. A function's own
/// lines come first, in order. A figure that either profile lacks is zero on
/// both sides. \p Sources makes the alignment surer, and may be null.
std::vector<LineDiff> compareLines(const Diff &D, llvm::ArrayRef<Index> Wanted,
                                   DiffSources *Sources);

/// Which figures the lines of a comparison have.
struct LineColumns {
  bool Count, Cycles, Time, Calls;
};
LineColumns lineColumns(const Diff &D);

} // namespace footfall::analysis

#endif
