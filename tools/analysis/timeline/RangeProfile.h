// The profile of a stretch of time, from the timeline's events.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_RANGEPROFILE_H
#define FOOTFALL_ANALYSIS_TIMELINE_RANGEPROFILE_H

#include "analysis/totals/Flat.h"

namespace footfall::analysis {

/// Since the start of the earliest set. It has From, and ends before To.
struct TimeRange {
  uint64_t FromNs = 0, ToNs = 0;

  bool operator==(const TimeRange &) const = default;
};

/// The calls that began in \p Range, and the clock's time less the probes'.
/// Functions keep their indices, and recursion is not folded. If the range has
/// many more than \p MostEvents, it reads about that many, scales their figures
/// up, and sets HasEstimatedTotals.
Profile profileOfRange(const Profile &P, TimeRange Range, uint64_t MostEvents);

/// How much of a range a flight recorder has dropped the events of.
enum class Overwritten : uint8_t { Nothing, Part, All };
Overwritten findOverwritten(const Profile &P, TimeRange Range);

constexpr llvm::StringLiteral PartIsOverwritten =
    "A flight recorder has overwritten the events in a part of this range, so "
    "the figures lack those calls.";

/// The chunks of \p In that may have calls in \p Range.
llvm::ArrayRef<const trace::EventChunk *> chunksIn(const profile::Track &In,
                                                   TimeRange Range);

} // namespace footfall::analysis

#endif
