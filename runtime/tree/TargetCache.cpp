// One set-associative table serves all threads. Once it has taken a quarter as
// many targets as it has places, an empty one of four times the size replaces
// it. Old ones stay mapped, since a thread may be looking there.
//
// All is relaxed: each hit is checked, and only the thread that made a node
// ever asks for its slot.

#include "tree/TargetCache.h"
#include "arena/SearchTree.h"
#include "tree/MissCache.h"

namespace footfall::rt {
namespace {

constexpr uint64_t NumWays = 4, FirstBits = 7, MostBits = 23;

/// Each way has the low half of a hash, and a Ref.
using Set = uint64_t[NumWays];

uint64_t NumAdded;

/// The table's address, plus the bits of its number of sets. A forked child has
/// none.
uint64_t &table() { return FootfallMissCache.Targets; }

uint64_t hashOf(const Slot &Site, uint64_t Address) {
  return mixHash(addressOf(&Site), Address);
}

Set &setIn(uint64_t Table, uint64_t Hash) {
  uint64_t Bits = Table % PageSize;
  return pointerTo<Set>(Table - Bits)[Hash >> (64 - Bits)];
}

} // namespace

Node *findCachedTarget(const Slot &Site, uint64_t Address) {
  uint64_t Table = __atomic_load_n(&table(), __ATOMIC_RELAXED);
  if (!Table)
    return nullptr;
  uint64_t Hash = hashOf(Site, Address);
  for (const uint64_t &Way : setIn(Table, Hash)) {
    uint64_t Word = __atomic_load_n(&Way, __ATOMIC_RELAXED);
    Node *N = Word >> 32 == static_cast<uint32_t>(Hash)
                  ? arena::at<Node>(static_cast<Ref>(Word))
                  : nullptr;
    if (N && N->Key == Address && N->ParentSlot == arena::refOf(&Site))
      return N;
  }
  return nullptr;
}

void cacheTarget(const Slot &Site, const Node &Target) {
  uint64_t Table = __atomic_load_n(&table(), __ATOMIC_RELAXED);
  uint64_t Number = __atomic_add_fetch(&NumAdded, 1, __ATOMIC_RELAXED);
  uint64_t Bits = Table % PageSize;
  if (!Table || (Number == uint64_t{1} << Bits && Bits < MostBits)) {
    Bits = Table ? Bits + 2 : FirstBits;
    char *Larger = mapMemory(sizeof(Set) << Bits);
    if (!Larger)
      return;
    Table = addressOf(Larger) + Bits;
    __atomic_store_n(&table(), Table, __ATOMIC_RELAXED);
    __atomic_store_n(&NumAdded, 0, __ATOMIC_RELAXED);
  }
  uint64_t Hash = hashOf(Site, Target.Key);
  Set &Ways = setIn(Table, Hash);
  uint64_t *Chosen = &Ways[Number % NumWays];
  for (uint64_t &Way : Ways)
    Chosen = __atomic_load_n(&Way, __ATOMIC_RELAXED) ? Chosen : &Way;
  __atomic_store_n(Chosen, Hash << 32 | arena::refOf(&Target),
                   __ATOMIC_RELAXED);
}

} // namespace footfall::rt
