// The live blocks, by address. It is beside the heap, so the allocator's own
// blocks stay as they are.
//
// Each 64 KiB of addresses has a hash table of its own, so a block takes one
// word, neighbours share cache lines, and threads seldom share a lock. A table
// is between three eighths and three quarters full at its fullest, and never
// shrinks.

#ifndef FOOTFALL_RUNTIME_HEAP_BLOCKS_H
#define FOOTFALL_RUNTIME_HEAP_BLOCKS_H

#include "arena/Arena.h"
#include "heap/Lock.h"

namespace footfall::rt::heap {

/// A pool's block can start where the one that it is cut from does.
enum class Space : uint8_t { Allocator, Pool };

struct Block {
  /// A Holding. Zero for no block.
  Ref Holding = 0;
  uint64_t Size = 0;
};

constexpr uint32_t RegionBits = 16, LeafBits = 16, AddressBits = 47;

class Region {
public:
  /// False if there is no room, or two large blocks overlap. \p Replaced gets a
  /// block that was at that address, whose end was not seen.
  [[gnu::always_inline]] bool insert(uint16_t Offset, Block New,
                                     Block &Replaced) {
    Guard Mine(IsLocked);
    if (!Mine || (!NumLeft && !grow())) [[unlikely]]
      return false;
    uint64_t &Entry = Entries[find(Offset)];
    if (Entry) [[unlikely]]
      Replaced = unpack(Entry);
    else if (New.Size >= Large && LargeSize) [[unlikely]]
      return false;
    else
      --NumLeft;
    if (New.Size >= Large) [[unlikely]]
      LargeSize = New.Size;
    Entry = Offset | smaller(New.Size, Large) << RegionBits |
            uint64_t{New.Holding / image::Alignment} << HoldingShift;
    return true;
  }

  [[gnu::always_inline]] Block take(uint16_t Offset) {
    Guard Mine(IsLocked);
    if (!Mine) [[unlikely]]
      arena::noteLoss(file::DroppedBlocks);
    if (!Mine || !Entries) [[unlikely]]
      return {};
    uint32_t At = find(Offset);
    uint64_t Entry = Entries[At];
    if (Entry)
      removeAt(At);
    return unpack(Entry);
  }

private:
  static constexpr uint32_t SizeBits = 20, HoldingShift = RegionBits + SizeBits;
  /// A block of this size or more has its size in its region. It reaches past
  /// the region's end, so there is only one.
  static constexpr uint64_t Large = (uint64_t{1} << SizeBits) - 1;

  /// The golden ratio for each 16 bytes, which spreads blocks of one size
  /// evenly.
  uint32_t homeOf(uint16_t Offset) const {
    return (Offset * uint64_t{0x9e3779b1U >> 4} >> Shift) & Mask;
  }
  /// Of that offset's entry, or of the free one where it would go.
  uint32_t find(uint16_t Offset) const {
    uint32_t At = homeOf(Offset);
    while (Entries[At] && static_cast<uint16_t>(Entries[At]) != Offset)
      At = (At + 1) & Mask;
    return At;
  }
  /// Of an entry that is about to go.
  Block unpack(uint64_t Entry) {
    uint64_t Size = Entry >> RegionBits & Large;
    if (Size == Large) [[unlikely]] {
      Size = LargeSize;
      LargeSize = 0;
    }
    return {static_cast<Ref>((Entry >> HoldingShift) * image::Alignment), Size};
  }
  /// Later entries move back, so that no search stops short of its own.
  void removeAt(uint32_t Hole) {
    for (uint32_t At = (Hole + 1) & Mask; Entries[At]; At = (At + 1) & Mask)
      if (((At - homeOf(Entries[At])) & Mask) >= ((At - Hole) & Mask)) {
        Entries[Hole] = Entries[At];
        Hole = At;
      }
    Entries[Hole] = 0;
    ++NumLeft;
  }
  bool grow();

  /// Each has an offset in the region, a size and a holding, from the low bits
  /// up. Zero is a free one.
  uint64_t *Entries;
  uint64_t LargeSize;
  uint32_t IsLocked, NumLeft, Mask, Shift;
};

[[gnu::visibility("hidden")]] extern Region
    *Leaves[2][uint64_t{1} << (AddressBits - LeafBits - RegionBits)];
Region *addLeaf(Region *&Place);

/// Null if there is none, or no room for one.
inline Region *regionOf(Space In, uint64_t Address, bool Add) {
  if (Address >> AddressBits) [[unlikely]]
    return nullptr;
  Region *&Place =
      Leaves[static_cast<uint8_t>(In)][Address >> (LeafBits + RegionBits)];
  Region *Leaf = __atomic_load_n(&Place, __ATOMIC_RELAXED);
  if (!Leaf && (!Add || !(Leaf = addLeaf(Place)))) [[unlikely]]
    return nullptr;
  return Leaf + static_cast<uint16_t>(Address >> RegionBits);
}

/// In a forked child.
void forgetBlocks();

} // namespace footfall::rt::heap

#endif
