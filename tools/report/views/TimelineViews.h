// The views of a timeline. docs/replay.md describes them.

#ifndef FOOTFALL_REPORT_VIEWS_TIMELINEVIEWS_H
#define FOOTFALL_REPORT_VIEWS_TIMELINEVIEWS_H

#include "analysis/timeline/Durations.h"
#include "analysis/timeline/Replay.h"
#include "report/format/Summary.h"

namespace footfall::report {

struct ReplayOptions {
  bool FoldsRepeats = true;
  /// Is asked before each call is printed. False ends the replay.
  std::function<bool()> MayPrint = [] { return true; };
};

void printReplay(const Page &To, const Profile &P,
                 const analysis::Excerpt &Part, const ReplayOptions &Options);
void printReplayJson(llvm::raw_ostream &Out, const Profile &P,
                     const analysis::Excerpt &Part,
                     const ReplayOptions &Options);

void printCounts(const Page &To, const Profile &P,
                 const analysis::CallCounts &Counts);
void printCountsJson(llvm::raw_ostream &Out, const Profile &P,
                     const analysis::CallCounts &Counts);

/// A row for each of \p Functions that has a whole call in the timeline.
/// \p Lengths is null if they were not measured, and it then says how to ask.
void printDurationTable(const Page &To, const Profile &P,
                        const analysis::Durations *Lengths,
                        llvm::ArrayRef<Index> Functions);

/// One function's figures, histogram and slowest calls, in the same way.
void printDurationsOf(const Page &To, const Profile &P,
                      const analysis::Durations *Lengths, Index Function);

} // namespace footfall::report

#endif
