// The last step in making a Profile, whatever its source.

#ifndef FOOTFALL_PROFILE_PREORDER_H
#define FOOTFALL_PROFILE_PREORDER_H

#include "profile/Profile.h"

namespace footfall::profile {

/// Takes contexts in any order that has parents first. Drops those with nothing
/// recorded in or below them, sorts the rest, and fills in End and Sums.
void putInPreorder(Profile &P, ValueTable Own);

} // namespace footfall::profile

#endif
