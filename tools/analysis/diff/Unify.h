// Makes two profiles comparable row by row, with every analysis that works on
// one.

#ifndef FOOTFALL_ANALYSIS_DIFF_UNIFY_H
#define FOOTFALL_ANALYSIS_DIFF_UNIFY_H

#include "analysis/diff/Matching.h"

namespace footfall::analysis {

/// Afterwards a function or a metric has the same index in both. A compiler's
/// copies and pieces of a function are one function, and each profile has the
/// other's functions too, marked as absent. Returns which files are the same.
CommonIds unify(Profile &Old, Profile &New);

/// The side whose name and place stand for it: the new one, if it is there.
inline Side shownSide(Profiles Both, Index Function) {
  return Both.New->Functions[Function].IsAbsent ? Side::Old : Side::New;
}

/// False if one leaves out its probes' time and the other does not, which would
/// look like a change.
bool treatProbesAlike(const Profile &Old, const Profile &New);

} // namespace footfall::analysis

#endif
