// Turns a file's records of the heap into metrics, and a history.

#ifndef FOOTFALL_PROFILE_HEAP_H
#define FOOTFALL_PROFILE_HEAP_H

#include "profile/Placement.h"

namespace footfall::profile {

/// To the newest set of \p Out.
void addHeap(Placement &Nodes, Profile &Out, ValueTable &Own);

/// Once all the sets are in.
void noteUnevenHeap(Profile &P);

} // namespace footfall::profile

#endif
