// Keeps the calls that lead to a function within its own count of entries.

#ifndef FOOTFALL_PROFILE_DIVERTEDCALLS_H
#define FOOTFALL_PROFILE_DIVERTEDCALLS_H

#include "profile/Profile.h"

namespace footfall::profile {

/// \p P has all of its sets, and need not be in preorder.
void dropDivertedCalls(Profile &P, const ValueTable &Own);

} // namespace footfall::profile

#endif
