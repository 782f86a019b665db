// A table is indexed by the low bits of a function's address, and a new target
// takes the place of an old one that has the same bits. Once that has
// happened often enough to pay for it, the table is replaced by one that tells
// them apart.
//
// Tables are only caches. They are never published, so no reader sees them.

#include "tree/TargetTables.h"
#include "x86_64/NodeOffsets.h"

namespace footfall::rt {
namespace {

/// Compilers align functions to this, so lower bits say little.
constexpr uint32_t Stride = 16;
constexpr uint32_t LargestMask = 64 * 1024 - Stride;
constexpr uint64_t BytesForEachMiss = 16;
/// A lone target is faster than a table, if it is missed less often than this.
constexpr uint64_t CallsForEachMiss = 16;
constexpr uint64_t LeastPrice = 1024;
constexpr uint64_t MostBytes = uint64_t{16} << 20;

/// Relaxed: the limit need not be exact.
uint64_t TableBytes;

// A table passes for a node, with the mask in the top of its key.
static_assert(abi::TableMaskOffset + sizeof(uint16_t) == sizeof(Node::Key));

uint32_t maskOf(const Node &Table) {
  return Table.Key >> 8 * abi::TableMaskOffset;
}

int32_t &entryIn(const Node &Table, uint64_t Address) {
  return *pointerTo<int32_t>(addressOf(&Table.Key) + abi::TableEntriesOffset +
                             (Address & maskOf(Table)));
}

/// Null if the entry is empty.
const Node *occupantOf(const Node &Table, uint64_t Address) {
  const Node *N = pointerTo<Node>(addressOf(&Table) + entryIn(Table, Address));
  return N->Key < NoKey ? N : nullptr;
}

/// A target that is out of an entry's reach is always found the slow way.
void put(const Node &Table, const Node &Target) {
  auto Distance = static_cast<int64_t>(addressOf(&Target) - addressOf(&Table));
  if (Distance == static_cast<int32_t>(Distance))
    entryIn(Table, Target.Key) = static_cast<int32_t>(Distance);
}

/// Null if it is not worth having.
const Node *enlarge(const Node &Old, const Node &Rival, const Node &Target) {
  uint64_t Difference = (Rival.Key ^ Target.Key) & LargestMask;
  if (!Difference)
    return nullptr;
  uint32_t Mask = 2 * (Difference & -Difference) - Stride;
  uint64_t Size = sizeof(Node) + Mask;
  bool IsChangeable = maskOf(Old) || Target.Misses == UINT16_MAX ||
                      Target.Misses * CallsForEachMiss >= Target.slots()->Count;
  if (!IsChangeable ||
      Target.Misses * BytesForEachMiss < larger(Size, LeastPrice) ||
      __atomic_load_n(&TableBytes, __ATOMIC_RELAXED) > MostBytes)
    return nullptr;
  auto *New = arena::allocateShared<Node>(Mask);
  if (!New)
    return nullptr;
  __atomic_fetch_add(&TableBytes, Size, __ATOMIC_RELAXED);
  New->Key = NoKey | uint64_t{Mask} << 8 * abi::TableMaskOffset;
  for (uint32_t At = 0; At <= maskOf(Old); At += Stride)
    if (const Node *Kept = occupantOf(Old, At))
      put(*New, *Kept);
  return New;
}

} // namespace

void addToTable(Slot &Site, Node &Target) {
  Target.Misses += Target.Misses != UINT16_MAX;
  const Node *Table = childIn(Site);
  const bool CanGrow = Table && maskOf(*Table) != LargestMask;
  if (const Node *Rival = CanGrow ? occupantOf(*Table, Target.Key) : nullptr)
    if (const Node *Larger = enlarge(*Table, *Rival, Target))
      Table = Larger;
  if (Table && maskOf(*Table))
    put(*Table, Target);
  else
    Table = &Target;
  setChild(Site, *Table);
}

} // namespace footfall::rt
