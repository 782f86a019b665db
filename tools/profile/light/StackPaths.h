// Turns the sampled stacks of one file of the light granularity into paths
// through its call graph.

#ifndef FOOTFALL_PROFILE_LIGHT_STACKPATHS_H
#define FOOTFALL_PROFILE_LIGHT_STACKPATHS_H

#include "profile/CoarseContexts.h"
#include "profile/addresses/Stacks.h"

namespace footfall::profile {

/// Returns the last step of each sample's path, which it adds to \p Steps. A
/// sample that has no function with probes on its stack gets None, and one that
/// is in the profiler is left out.
llvm::DenseMap<trace::Id, Index>
addStackPaths(Placement &Nodes, Catalog &Program, Profile &Out,
              const SampledStacks &All, const SampledStacks::Paths &Stacks,
              std::vector<SampledStep> &Steps);

} // namespace footfall::profile

#endif
