// Puts a flight recorder's oldest events inside the calls that made them.

#ifndef FOOTFALL_PROFILE_EARLIERCALLS_H
#define FOOTFALL_PROFILE_EARLIERCALLS_H

#include "profile/Placement.h"

namespace footfall::profile {

/// \p First is a thread's first track. Null if its events lack nothing.
std::shared_ptr<const trace::EarlierCalls> findEarlierCalls(Placement &Nodes,
                                                            const Track &First);

} // namespace footfall::profile

#endif
