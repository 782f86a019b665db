// Chooses the node for a call whose caller is known: an ancestor, a new one, or
// one on lease.

#ifndef FOOTFALL_RUNTIME_TREE_PLACING_H
#define FOOTFALL_RUNTIME_TREE_PLACING_H

#include "arena/SearchTree.h"
#include "tree/Threads.h"

namespace footfall::rt {

inline Node placeAt(Node Shape, const Node &Parent, const Slot &S) {
  Shape.Parent = arena::refOf(&Parent);
  Shape.ParentSlot = arena::refOf(&S);
  return Shape;
}

/// Finds or adds a child that has no slot to itself.
template <typename Factory>
Node *findChild(Node &Parent, const Node &Shape, Factory Make) {
  uint64_t Stack = (Shape.Flags & file::FiberEntry) ? Shape.Key : 0;
  Node *Child = findOrAdd<Node>(
      Parent.Children,
      mixHash(uint64_t{Shape.Owner} << 32 | Shape.Index,
              Shape.ParentSlot + Stack),
      [&](const Node &N) {
        return N.ParentSlot == Shape.ParentSlot && isSameFunction(N, Shape) &&
               N.Flags == Shape.Flags && (!Stack || N.Key == Stack);
      },
      Make);
  // Its module may have been unloaded, and be back at another address.
  if (Child)
    Child->Key = Shape.Key;
  return Child;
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
