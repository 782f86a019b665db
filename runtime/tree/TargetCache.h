// Finds an indirect call's target when the site's own table cannot tell it from
// another. It grows with the number of targets, so the cost of that does not.

#ifndef FOOTFALL_RUNTIME_TREE_TARGETCACHE_H
#define FOOTFALL_RUNTIME_TREE_TARGETCACHE_H

#include "tree/Nodes.h"

namespace footfall::rt {

/// Null if it does not have it.
Node *findCachedTarget(const Slot &Site, uint64_t Address);
void cacheTarget(const Slot &Site, const Node &Target);

} // namespace footfall::rt

#endif
