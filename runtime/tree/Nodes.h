// Making nodes, and finding the way from a slot to what it stands for.

#ifndef FOOTFALL_RUNTIME_TREE_NODES_H
#define FOOTFALL_RUNTIME_TREE_NODES_H

#include "arena/Arena.h"

namespace footfall::rt {

using abi::Slot;
using file::NodeKind;
using image::Node;

/// Equals no address that a probe compares. A key has no room for more bits:
/// those above are a table's mask.
constexpr uint64_t NoKey = (uint64_t{1} << 8 * abi::TableMaskOffset) - 1;

/// The flags that tell apart a function's nodes for one path.
constexpr uint8_t WayIn = abi::NodeRestoresCursor | file::ByShortcut;

/// Where a cursor is while no instrumented function is on its thread's stack.
/// Hidden, for a resolver that runs before the static runtime is relocated.
[[gnu::visibility("hidden")]] extern const Slot Nowhere;

/// \p Shape gives every field but the slots. Null when memory has run out.
Node *makeNode(Allocator &From, const Node &Shape);

/// What a node of that shape takes.
inline uint64_t bytesIn(const Node &Shape) {
  return image::RecordHeader{.NumCounters = Shape.NumCounters}.bodyOffset() +
         sizeof(Node) + Shape.NumSlots * sizeof(Slot);
}

/// Memory that probes can use when no node can be had. Nobody reads it.
/// \p Flags is NodeRestoresCursor or zero.
Node *scratchNode(uint32_t NumSlots, uint8_t Flags = 0);

/// Makes that large enough for the unit's functions, while memory can be had.
void reserveScratch(const abi::Unit &Unit);

/// Whether \p S is in a node of its parent's that a child has no keeper to ask
/// for.
bool isLost(const Slot *S);

/// The node that holds \p S, a slot in the arena. Null only in a forked child,
/// for a node of its parent's that it has lost.
Node *ownerOf(const Slot *S);

/// Null unless \p Word, which was read from a thread, could be a slot's
/// address.
inline const Slot *slotAt(uint64_t Word) {
  return arena::contains(Word) && Word % sizeof(Slot) == 0
             ? pointerTo<Slot>(Word)
             : nullptr;
}

/// Whether \p S, if it lay at \p Home in the arena, would be a node's own slot.
bool startsNode(const Slot &S, Ref Home);

/// Where its record starts.
inline Ref headerOf(const Node &N) {
  return arena::refOf(&N) -
         image::RecordHeader{.NumCounters = N.NumCounters}.bodyOffset();
}

/// Whether any of its counters has ever moved.
bool hasCounted(const Node &N);

inline Node *parentOf(const Node &N) { return arena::at<Node>(N.Parent); }

inline bool isSameFunction(const Node &A, const Node &B) {
  return A.Type == B.Type && A.Owner == B.Owner && A.Index == B.Index;
}

/// Null for an unused slot.
Node *childIn(const Slot &S);
void setChild(Slot &S, const Node &Child);

/// \p N is a Function node.
const abi::Function &descriptorOf(const Node &N);

/// The word that describes the call site; zero if \p S is not one.
uint32_t siteWord(const Node &Owner, const Slot &S);

/// \p Owner may also be the Target of an indirect call.
inline bool isTailCall(const Node &Owner, const Slot &S) {
  return abi::SiteIsTailCall &
         (Owner.Type == NodeKind::Target
              ? siteWord(*parentOf(Owner), *arena::at<Slot>(Owner.ParentSlot))
              : siteWord(Owner, S));
}

/// Makes probes miss every node whose key is in a module that has gone.
void forgetKeys(uint64_t Begin, uint64_t End);

/// Makes \p To, which will lie at \p Home, a node in the same place in the tree
/// as \p Shape, with no children. Probes may be counting in it already.
void fillBlank(Node &To, Ref Home, const Node &Shape);

} // namespace footfall::rt

#endif
