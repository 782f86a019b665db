// A table is indexed by the low bits of a function's address, and a new target
// takes the place of an old one that has the same bits. Once that has
// happened often enough to pay for it, the table is replaced by one that tells
// them apart.
//
// Tables are only caches. They are never published, so no reader sees them.

#include "TargetTables.h"
#include "NodeOffsets.h"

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

// A table passes for a node. Its key and its mask lie between its entries.
static_assert(__builtin_offsetof(Node, Index) == abi::TableMaskOffset &&
              abi::SlotCountOffset == abi::TableEntriesOffset &&
              abi::TableMaskOffset % Stride < abi::TableEntriesOffset &&
              abi::NodeKeyOffset % Stride < abi::TableEntriesOffset);

uint32_t maskOf(const Node &Table) { return Table.Index; }

uint64_t &entryIn(const Node &Table, uint64_t Address) {
  return *pointerTo<uint64_t>(addressOf(&Table) + abi::TableEntriesOffset +
                              (Address & maskOf(Table)));
}

/// The table itself, if the entry is empty.
const Node &occupantOf(const Node &Table, uint64_t Address) {
  return *pointerTo<Node>(addressOf(&Table) + entryIn(Table, Address));
}

void put(const Node &Table, const Node &Target) {
  entryIn(Table, Target.Key) = addressOf(&Target) - addressOf(&Table);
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
  New->Key = NoKey;
  New->Index = Mask;
  for (uint32_t At = 0; At <= maskOf(Old); At += Stride)
    if (const Node &Kept = occupantOf(Old, At); Kept.Key != NoKey)
      put(*New, Kept);
  return New;
}

} // namespace

void addToTable(Slot &Site, Node &Target) {
  Target.Misses += Target.Misses != UINT16_MAX;
  const Node *Table = pointerTo<Node>(Site.Child);
  if (const Node &Rival = occupantOf(*Table, Target.Key); Rival.Key != NoKey)
    if (const Node *Larger = enlarge(*Table, Rival, Target))
      Table = Larger;
  if (maskOf(*Table))
    put(*Table, Target);
  else
    Table = &Target;
  setChild(Site, *Table);
}

} // namespace footfall::rt
