// Decides which calling contexts get nodes of their own. The rest share nodes;
// see Leases.h. All sizes are in bytes.

#ifndef FOOTFALL_RUNTIME_TREE_BUDGET_H
#define FOOTFALL_RUNTIME_TREE_BUDGET_H

#include <stdint.h>

namespace footfall::rt::budget {

/// Returns the whole budget. Until this is called, there is no limit.
uint64_t begin();

/// Takes room for a new context, while the part that goes to all comers lasts.
bool admit(uint64_t Size, bool IsRecursive);

/// After that, takes room if the context's function has had little. \p Granted
/// is what it has had.
bool grant(uint32_t &Granted, uint64_t Size);

/// The calls by which a context earns a node. It only ever rises.
uint32_t priceOf(uint64_t Size);
void noteEarned(uint64_t Size);

/// For a node that has to be made below one that the budget has paid for.
void noteJoint(uint64_t Size);

void noteFiber();
/// Whether there are so many fibers that they should share their nodes.
bool hasCrowdOfFibers();

} // namespace footfall::rt::budget

#endif
