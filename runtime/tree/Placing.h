// Chooses the node for a call whose caller is known: an ancestor, a new one, or
// one on lease.

#ifndef FOOTFALL_RUNTIME_TREE_PLACING_H
#define FOOTFALL_RUNTIME_TREE_PLACING_H

#include "tree/Threads.h"

namespace footfall::rt {

inline Node placeAt(Node Shape, const Node &Parent, const Slot &S) {
  Shape.Parent = arena::refOf(&Parent);
  Shape.ParentSlot = arena::refOf(&S);
  return Shape;
}

/// The node for the function that \p S, a slot of \p Parent, has just called.
/// The flags of \p Shape are those of WayIn. Null when memory has
/// run out.
Node *nodeForCall(Thread &T, const Node &Shape, Node &Parent, Slot &S,
                  const uint64_t *Frame);

/// The same, quickly, if \p S is to go on using leases for \p Key. Otherwise
/// null.
Node *renewLease(uint64_t Key, Slot &S, const uint64_t *Frame);

} // namespace footfall::rt

#endif
