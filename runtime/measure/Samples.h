// The records that sampled time is added to: one for each place where a cursor
// was seen, and each path that led there. Only the keeper uses them.

#ifndef FOOTFALL_RUNTIME_MEASURE_SAMPLES_H
#define FOOTFALL_RUNTIME_MEASURE_SAMPLES_H

#include "measure/StackReader.h"

namespace footfall::rt {

struct Sample : image::Sample, image::SamplePath, image::SampleStack {
  /// The search tree of those whose Above it is.
  Ref Below;
  /// Of what its call site calls.
  uint32_t SystemCall;
  bool LoadsLibraries;
  /// For how many more looks at a ready thread this counts as a place where
  /// threads sleep. One that was seen asleep once says little: nearly any call
  /// can sleep, and a thread can move on between a look and its state.
  uint8_t SleepsFor;
  /// One more than its callee's index in abi::LockFunctions, or zero.
  uint8_t LockCall;
  /// Why a thread last slept there, and for which Lock.
  file::PartKind Cause;
  Ref Lock;
  /// A search tree.
  Ref Parts;
};

/// Where one look found a thread.
struct Look {
  /// A Sample, or zero.
  Ref Place = 0;
  /// Its running time there is the profiler's.
  bool IsBookkeeping = false;
  /// The place is an earlier path, which stands for the true one.
  bool IsStandIn = false;
  /// Why it sleeps there, or LockSpin.
  file::PartKind Cause = file::PartKind::Other;
  /// If that is a lock: its record, and the Sample at which the holder is, or
  /// zero.
  Ref Lock = 0, Blamed = 0;
};

/// The record for \p Place at the end of the path in \p Stack, or on no path if
/// \p Stack is null. Returns null when memory has run out.
Sample *findSample(Ref Place, const StackReader *Stack);

/// The record for \p Place on a sampled stack. Null if it is missing, and is
/// not to be added or cannot be.
Sample *findSample(Ref Place, image::SampleStack On, bool Add);

/// How much of the room for paths is in use, with \p MoreBytes, in hundredths.
uint64_t fullnessOfPaths(uint64_t MoreBytes);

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
