// The records that sampled time is added to: one for each place where a cursor
// was seen, and each path that led there. Only the keeper uses them.

#ifndef FOOTFALL_RUNTIME_MEASURE_SAMPLES_H
#define FOOTFALL_RUNTIME_MEASURE_SAMPLES_H

#include "measure/StackReader.h"

namespace footfall::rt {

struct Sample : image::Sample, image::SamplePath {
  /// The search tree of those whose Above it is.
  Ref Below;
  /// Of what its call site calls.
  uint32_t SystemCall;
  bool LoadsLibraries;
  /// A thread has been seen asleep there.
  bool HasSlept;
};

/// The record for \p Place at the end of the path in \p Stack, or on no path if
/// \p Stack is null. Returns null when memory has run out.
Sample *findSample(Ref Place, const StackReader *Stack);

/// Whether to leave this path out, and let an earlier one stand in for it. As
/// paths take more memory, fewer of the new ones are kept.
bool skipsPath(Ref Place, const StackReader &Stack);

/// Before time is added to \p S.
void keepPathTo(Sample &S);

void clearSamples();

/// In a new keeper.
void resetSamples();

} // namespace footfall::rt

#endif
