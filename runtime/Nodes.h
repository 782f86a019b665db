// Making nodes, and finding the way from a slot to what it stands for.

#ifndef FOOTFALL_RUNTIME_NODES_H
#define FOOTFALL_RUNTIME_NODES_H

#include "Arena.h"

namespace footfall::rt {

using abi::Slot;
using file::NodeKind;
using image::Node;

/// Equals no address that a probe compares. A key has no room for more bits:
/// those above are a table's mask.
constexpr uint64_t NoKey = (uint64_t{1} << 8 * abi::TableMaskOffset) - 1;

/// Where a cursor is while no instrumented function is on its thread's stack.
extern const Slot Nowhere;

/// \p Shape gives every field but the slots. Null when memory has run out.
Node *makeNode(Allocator &From, const Node &Shape);

/// The bytes in all nodes so far.
uint64_t nodeBytes();

/// Memory that probes can use when no node can be had. Nobody reads it.
/// \p Flags is NodeRestoresCursor or zero.
Node *scratchNode(uint32_t NumSlots, uint8_t Flags = 0);

/// The node that holds \p S, a slot in the arena.
Node *ownerOf(const Slot *S);

/// The finished node that starts at \p Offset, or that \p Address points into
/// or just past. Any value will do; null if there is none.
const Node *nodeAt(uint64_t Offset);
const Node *nodeAround(uint64_t Address);

/// Where its record starts.
inline Ref headerOf(const Node &N) {
  return arena::refOf(&N) -
         image::RecordHeader{.NumCounters = N.NumCounters}.bodyOffset();
}

/// Whether any of its counters has ever moved.
bool hasCounted(const Node &N);

inline Node *parentOf(const Node &N) { return arena::at<Node>(N.Parent); }

/// Null for an unused slot.
Node *childIn(const Slot &S);
void setChild(Slot &S, const Node &Child);

/// \p N is a Function node.
const abi::Function &descriptorOf(const Node &N);

/// The word that describes the call site; zero if \p S is not one.
uint32_t siteWord(const Node &Owner, const Slot &S);

/// Makes probes miss every node whose key is in a module that has gone.
void forgetKeys(uint64_t Begin, uint64_t End);

/// Makes \p To, in zeroed memory, a node in the same place in the tree, with no
/// counts and no children.
void copyBlank(const Node &From, Node &To);

} // namespace footfall::rt

#endif
