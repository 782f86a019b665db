// Turns the nodes that many contexts shared into the contexts that they stood
// for.

#ifndef FOOTFALL_PROFILE_COARSECONTEXTS_H
#define FOOTFALL_PROFILE_COARSECONTEXTS_H

#include "profile/Code.h"

namespace footfall::profile {

/// Where samples found a thread, below a coarse node. Its contexts are those of
/// the nodes, before any is spread.
struct SampledStep {
  /// The step whose call entered the coarse node. None if it is not below one,
  /// or if the path is not known.
  Index Above;
  /// The context that has the slot, and the one that runs there.
  Index Caller, Callee;
  CallSite Site;
  Values Time;
  /// Their contexts are yet to be filled in.
  std::vector<LockUse> Locks;
  /// Some of its path was not seen.
  bool IsGuess = false;
};

/// Beforehand, a coarse context is all of a function's shared nodes in a
/// thread, and hangs from its top. Afterwards, each has its true or its likely
/// parent.
void spreadCoarseContexts(Profile &P, ValueTable &Own,
                          llvm::ArrayRef<SampledStep> Steps);

} // namespace footfall::profile

#endif
