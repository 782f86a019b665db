// Adds a file's timeline to a Profile.

#ifndef FOOTFALL_PROFILE_TRACKS_H
#define FOOTFALL_PROFILE_TRACKS_H

#include "profile/Placement.h"

namespace footfall::profile {

/// How events name a node's slot, whose number counts from one.
trace::Id slotId(trace::Id OfNode, uint32_t Number);

/// To the profile's newest set, which is that of \p Nodes.
void addTimeline(Placement &Nodes, Profile &Out);

/// Puts all the sets on one time axis.
void alignTimelines(Profile &P);

} // namespace footfall::profile

#endif
