// The tables in which an indirect call finds its target's node. ProbeABI.h has
// their layout.

#ifndef FOOTFALL_RUNTIME_TREE_TARGETTABLES_H
#define FOOTFALL_RUNTIME_TREE_TARGETTABLES_H

#include "tree/Nodes.h"

namespace footfall::rt {

/// The next call from \p Site to this target will find it.
void addToTable(Slot &Site, Node &Target);

} // namespace footfall::rt

#endif
