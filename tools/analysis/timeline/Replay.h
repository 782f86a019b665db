// The calls of any number of tracks, as one stream.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_REPLAY_H
#define FOOTFALL_ANALYSIS_TIMELINE_REPLAY_H

#include "analysis/timeline/EventTotals.h"
#include "analysis/timeline/TimedCalls.h"

namespace footfall::analysis {

/// A part of a profile's timeline.
struct Excerpt {
  std::vector<const profile::Track *> Tracks;
  CallFilter Filter;
  Progress Tell;
};

/// Returns whether to go on.
using CallVisitor =
    llvm::function_ref<bool(const profile::Track &, const TimedCall &)>;

/// One track after another.
void forEachCall(const Excerpt &Part, CallVisitor Visit);

/// All tracks at once, in the order in which the calls began.
void replay(const Excerpt &Part, bool FoldsRepeats, CallVisitor Visit);

/// Each function that was called, or None, and how often; the most first.
using CallCounts = std::vector<std::pair<Index, uint64_t>>;

/// A call that began before the timeline is left out, as it is in the profile.
CallCounts countCalls(const Profile &P, const Excerpt &Part);

} // namespace footfall::analysis

#endif
