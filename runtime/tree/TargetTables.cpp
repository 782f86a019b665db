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

/// With one more bit, a table's key would be a lease's mark.
constexpr uint32_t LargestMask = INT16_MAX;
constexpr uint64_t BytesForEachMiss = 4;
/// A lone target is faster than a table, if it is missed less often than this.
constexpr uint64_t CallsForEachMiss = 16;
constexpr uint64_t LeastPrice = 512;
constexpr uint64_t MostBytes = 16 * Mebibyte;

/// Relaxed: the limit need not be exact.
uint64_t TableBytes;

// A table passes for a node, with the mask in the top of its key.
static_assert(abi::TableMaskOffset + sizeof(uint16_t) == sizeof(Node::Key));

uint32_t maskOf(const Node &Table) {
  return Table.Key >> 8 * abi::TableMaskOffset;
}

uint64_t indexOf(const Node &Target) { return Target.Key >> abi::TableShift; }

int32_t &entryIn(const Node &Table, uint64_t Index) {
  return pointerTo<int32_t>(addressOf(&Table.Key) +
                            abi::TableEntriesOffset)[Index & maskOf(Table)];
}

/// Null if the entry is empty.
const Node *occupantOf(const Node &Table, uint64_t Index) {
  const Node *N = pointerTo<Node>(addressOf(&Table) + entryIn(Table, Index));
  return N->Key < NoKey ? N : nullptr;
}

/// A target that is out of an entry's reach is always found the slow way.
void put(const Node &Table, const Node &Target) {
  auto Distance = static_cast<int64_t>(addressOf(&Target) - addressOf(&Table));
  if (Distance == static_cast<int32_t>(Distance))
    entryIn(Table, indexOf(Target)) = static_cast<int32_t>(Distance);
}

/// Returns the misses that can pay for a larger table. A table counts them
/// where a node has its entries, and lone targets hand the count on to each
/// other.
uint64_t noteMiss(Node &Table, Node &Target) {
  if (uint32_t Mask = maskOf(Table))
    return Mask == LargestMask ? 0 : ++Table.Self.Count;
  Target.Misses = Table.Misses + (Table.Misses != UINT16_MAX);
  return Target.Misses == UINT16_MAX ||
                 Target.Misses * CallsForEachMiss >=
                     Table.slots()->Count + Target.slots()->Count
             ? Target.Misses
             : 0;
}

/// Null if it is not worth having.
Node *enlarge(const Node &Old, const Node &Rival, const Node &Target,
              uint64_t Misses) {
  uint64_t Difference = (indexOf(Rival) ^ indexOf(Target)) & LargestMask;
  if (!Difference)
    return nullptr;
  uint32_t Mask = 2 * (Difference & -Difference) - 1;
  uint64_t Entries = sizeof(int32_t) * (Mask + 1);
  uint64_t Size = sizeof(Node) + Entries;
  if (Misses * BytesForEachMiss < larger(Size, LeastPrice) ||
      __atomic_load_n(&TableBytes, __ATOMIC_RELAXED) > MostBytes)
    return nullptr;
  auto *New = arena::allocateShared<Node>(Entries);
  if (!New)
    return nullptr;
  __atomic_fetch_add(&TableBytes, Size, __ATOMIC_RELAXED);
  New->Key = NoKey | uint64_t{Mask} << 8 * abi::TableMaskOffset;
  for (uint32_t At = 0; At <= maskOf(Old); ++At)
    if (const Node *Kept = occupantOf(Old, At))
      put(*New, *Kept);
  return New;
}

} // namespace

void addToTable(Slot &Site, Node &Target) {
  Node *Table = childIn(Site);
  const uint64_t Misses = Table ? noteMiss(*Table, Target) : 0;
  if (const Node *Rival =
          Misses ? occupantOf(*Table, indexOf(Target)) : nullptr)
    if (Node *Larger = enlarge(*Table, *Rival, Target, Misses))
      Table = Larger;
  if (Table && maskOf(*Table))
    put(*Table, Target);
  else
    Table = &Target;
  setChild(Site, *Table);
}

} // namespace footfall::rt
