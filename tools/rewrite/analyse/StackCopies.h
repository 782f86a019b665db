// Finds where a program may copy the stack of a coroutine. The runtime has to
// hear of that, because a frame with no gap does not hold its own node.

#ifndef FOOTFALL_REWRITE_ANALYSE_STACKCOPIES_H
#define FOOTFALL_REWRITE_ANALYSE_STACKCOPIES_H

#include "rewrite/analyse/Callees.h"

namespace footfall::rewrite {

/// Whether it has any means to resume a copy. A wrong yes only costs time.
bool switchesStacks(const Module &M);

/// Whether its first three arguments are those of memcpy.
bool copiesMemory(const Callee &To);

} // namespace footfall::rewrite

#endif
