#include "heap/Blocks.h"

#include <sys/mman.h>

namespace footfall::rt::heap {

Region *Leaves[2][uint64_t{1} << (AddressBits - LeafBits - RegionBits)];

namespace {

/// Whole cache lines, since threads have regions of their own.
constexpr uint32_t SmallestBits = 3;

bool HasLeaves;

/// Tables that are out of use, by their bits, and room for new ones.
struct {
  uint32_t IsLocked;
  uint64_t *Spare[RegionBits + 2];
  uint64_t *Next, *End;
} Tables;

/// A forked child has no use for it, so the kernel need not copy its pages.
template <typename T> T *mapForOwnUse(uint64_t Count) {
  char *Memory = mapMemory(Count * sizeof(T));
  if (Memory && !isInStock(addressOf(Memory)))
    systemCall(SYS_madvise, Memory, Count * sizeof(T), MADV_WIPEONFORK);
  return reinterpret_cast<T *>(Memory);
}

} // namespace

Region *addLeaf(Region *&Place) {
  auto *New = mapForOwnUse<Region>(uint64_t{1} << LeafBits);
  Region *Other = nullptr;
  __atomic_store_n(&HasLeaves, true, __ATOMIC_RELAXED);
  // Relaxed: it is all zeroes.
  if (!New || __atomic_compare_exchange_n(&Place, &Other, New, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return New;
  systemCall(SYS_munmap, New, sizeof(Region) << LeafBits);
  return Other;
}

bool Region::grow() {
  constexpr uint64_t Chunk = uint64_t{1} << (RegionBits + 1);
  Guard Mine(Tables.IsLocked);
  if (!Mine)
    return false;
  const uint32_t Bits = Entries ? 32 - Shift + 1 : SmallestBits;
  const uint64_t Size = uint64_t{1} << Bits;
  uint64_t *New = Tables.Spare[Bits];
  if (New) {
    Tables.Spare[Bits] = pointerTo<uint64_t>(*New);
    __builtin_memset(New, 0, Size * sizeof(*New));
  } else {
    if (static_cast<uint64_t>(Tables.End - Tables.Next) < Size) {
      Tables.Next = mapForOwnUse<uint64_t>(Chunk);
      Tables.End = Tables.Next ? Tables.Next + Chunk : nullptr;
    }
    if (New = Tables.Next; !New)
      return false;
    Tables.Next += Size;
  }
  uint64_t *Old = Entries;
  Entries = New;
  Mask = Size - 1;
  Shift = 32 - Bits;
  NumLeft = Size / 4 * 3;
  if (!Old)
    return true;
  for (uint32_t I = 0; I != Size / 2; ++I)
    if (Old[I]) {
      New[find(Old[I])] = Old[I];
      --NumLeft;
    }
  *Old = addressOf(Tables.Spare[Bits - 1]);
  Tables.Spare[Bits - 1] = Old;
  return true;
}

void forgetBlocks() {
  if (!HasLeaves)
    return;
  for (auto &InSpace : Leaves)
    for (Region *&Leaf : InSpace)
      if (Leaf)
        Leaf = nullptr;
  Tables = {};
  HasLeaves = false;
}

} // namespace footfall::rt::heap
