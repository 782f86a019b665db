// Adds what the sampled addresses say to a profile's contexts.

#ifndef FOOTFALL_PROFILE_ADDRESSES_JOINING_H
#define FOOTFALL_PROFILE_ADDRESSES_JOINING_H

#include "profile/addresses/Stacks.h"

namespace footfall::profile {

/// The contexts are final, but not yet in preorder. Functions without probes
/// get their modules and their callees; lines get their running time; and the
/// profile gets the kernel's time and the other events as metrics.
void joinAddresses(Profile &P, ValueTable &Own, Catalog &Program,
                   const SampledStacks &All);

} // namespace footfall::profile

#endif
