// Turns the sampled stacks of one file of the light granularity into paths
// through its call graph.

#ifndef FOOTFALL_PROFILE_LIGHT_STACKPATHS_H
#define FOOTFALL_PROFILE_LIGHT_STACKPATHS_H

#include "profile/CoarseContexts.h"
#include "profile/addresses/Stacks.h"

namespace footfall::profile {

/// By sample: the last steps of the paths that share its time equally. There is
/// one unless it is a guess, and none if its stack has no function with probes.
using PathsOfSamples = llvm::DenseMap<trace::Id, llvm::SmallVector<Index, 1>>;

/// Adds the paths to \p Steps. A sample in the profiler is left out.
PathsOfSamples addStackPaths(Placement &Nodes, Catalog &Program, Profile &Out,
                             const SampledStacks &All,
                             const SampledStacks::Paths &Stacks,
                             std::vector<SampledStep> &Steps);

} // namespace footfall::profile

#endif
