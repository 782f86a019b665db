// Each 64 KiB of addresses has a hash table of its own, so a block takes one
// word, neighbours share cache lines, and threads seldom share a lock. A table
// is between three eighths and three quarters full at its fullest, and never
// shrinks.

#include "heap/Blocks.h"

#include <sys/mman.h>

namespace footfall::rt::heap {
namespace {

constexpr uint32_t RegionBits = 16, LeafBits = 16, AddressBits = 47,
                   SizeBits = 20;
/// A block of this size or more has its size in its region. It reaches past the
/// region's end, so there is only one.
constexpr uint64_t Large = (uint64_t{1} << SizeBits) - 1;
constexpr uint32_t SmallestBits = 2;
/// A holder that has jumped out of a signal handler never comes back.
constexpr uint64_t LongestWait = 10 * Second;

struct Region {
  uint32_t IsLocked;
  uint32_t Count : 24, Bits : 8;
  /// Each has an offset in the region, a size and a holding, from the low bits
  /// up. Zero is a free one.
  uint64_t *Entries;
  uint64_t LargeSize;

  uint32_t mask() const { return (1U << Bits) - 1; }
  uint32_t homeOf(uint64_t Entry) const {
    return static_cast<uint16_t>(Entry) * 0x9e3779b1U >> (32 - Bits);
  }
  /// Of that offset's entry, or of the free one where it would go.
  uint32_t find(uint16_t Offset) const {
    uint32_t At = homeOf(Offset);
    while (Entries[At] && static_cast<uint16_t>(Entries[At]) != Offset)
      At = (At + 1) & mask();
    return At;
  }
  Block unpack(uint64_t Entry) const {
    uint64_t Size = Entry >> RegionBits & Large;
    return {
        static_cast<Ref>((Entry >> (RegionBits + SizeBits)) * image::Alignment),
        Size == Large ? LargeSize : Size};
  }
};

Region *Leaves[2][uint64_t{1} << (AddressBits - LeafBits - RegionBits)];
bool HasLeaves, IsBroken;

/// Tables that are out of use, by their bits, and room for new ones.
struct {
  uint32_t IsLocked;
  uint64_t *Spare[RegionBits + 2];
  uint64_t *Next, *End;
} Tables;

/// A signal handler that allocates must not wait for its own thread.
__thread bool IsInside;

class Guard {
public:
  explicit Guard(uint32_t &Word) : Word(Word) {
    IsHeld = !hasThreads() ||
             !__atomic_exchange_n(&Word, 1, __ATOMIC_ACQUIRE) || wait();
  }
  Guard(const Guard &) = delete;
  Guard &operator=(const Guard &) = delete;
  ~Guard() {
    if (IsHeld)
      __atomic_store_n(&Word, 0, __ATOMIC_RELEASE);
  }
  explicit operator bool() const { return IsHeld; }

private:
  [[gnu::noinline]] bool wait() const {
    constexpr uint64_t Spins = 200, Nap = 50 * Microsecond;
    for (uint64_t Try = 0; Try != Spins + LongestWait / Nap &&
                           !__atomic_load_n(&IsBroken, __ATOMIC_RELAXED);
         ++Try) {
      Try < Spins ? __builtin_ia32_pause() : sleepFor(Nap);
      if (!__atomic_load_n(&Word, __ATOMIC_RELAXED) &&
          !__atomic_exchange_n(&Word, 1, __ATOMIC_ACQUIRE))
        return true;
    }
    __atomic_store_n(&IsBroken, true, __ATOMIC_RELAXED);
    return false;
  }

  uint32_t &Word;
  bool IsHeld;
};

/// A forked child has no use for it, so the kernel need not copy its pages.
template <typename T> T *mapForOwnUse(uint64_t Count) {
  char *Memory = mapMemory(Count * sizeof(T));
  if (Memory && !isInStock(addressOf(Memory)))
    systemCall(SYS_madvise, Memory, Count * sizeof(T), MADV_WIPEONFORK);
  return reinterpret_cast<T *>(Memory);
}

[[gnu::noinline]] Region *addLeaf(Region *&Place) {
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

Region *regionOf(Space In, uint64_t Address, bool Add) {
  if (Address >> AddressBits)
    return nullptr;
  Region *&Place =
      Leaves[static_cast<uint8_t>(In)][Address >> (LeafBits + RegionBits)];
  Region *Leaf = __atomic_load_n(&Place, __ATOMIC_RELAXED);
  Leaf = Leaf || !Add ? Leaf : addLeaf(Place);
  return Leaf ? Leaf + static_cast<uint16_t>(Address >> RegionBits) : nullptr;
}

[[gnu::noinline]] bool grow(Region &R) {
  constexpr uint64_t Chunk = uint64_t{1} << (RegionBits + 1);
  Guard Mine(Tables.IsLocked);
  if (!Mine)
    return false;
  const uint32_t Bits = R.Entries ? R.Bits + 1 : SmallestBits;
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
  const Region Old = R;
  R.Entries = New;
  R.Bits = Bits;
  if (!Old.Entries)
    return true;
  for (uint32_t I = 0; I <= Old.mask(); ++I)
    if (uint64_t Entry = Old.Entries[I])
      New[R.find(Entry)] = Entry;
  *Old.Entries = addressOf(Tables.Spare[Old.Bits]);
  Tables.Spare[Old.Bits] = Old.Entries;
  return true;
}

/// Later entries move back, so that no search stops short of its own.
void removeAt(Region &R, uint32_t Hole) {
  for (uint32_t At = Hole;
       uint64_t Entry = R.Entries[At = (At + 1) & R.mask()];)
    if (((At - R.homeOf(Entry)) & R.mask()) >= ((At - Hole) & R.mask())) {
      R.Entries[Hole] = Entry;
      Hole = At;
    }
  R.Entries[Hole] = 0;
  --R.Count;
}

/// False if it could not be done, or \p Change says so.
template <typename Action> bool within(Region &R, Action Change) {
  if (IsInside)
    return false;
  IsInside = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  bool IsDone = false;
  if (Guard Mine(R.IsLocked); Mine)
    IsDone = Change();
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  IsInside = false;
  return IsDone;
}

} // namespace

bool insertBlock(Space In, uint64_t Address, Block New, Block &Replaced) {
  Region *R = regionOf(In, Address, /*Add=*/true);
  return R && within(*R, [&] {
           if (4U * (R->Count + 1) > 3U << R->Bits && !grow(*R))
             return false;
           uint64_t &Entry = R->Entries[R->find(Address)];
           Replaced = R->unpack(Entry);
           R->Count += !Entry;
           Entry = static_cast<uint16_t>(Address) |
                   smaller(New.Size, Large) << RegionBits |
                   uint64_t{New.Holding / image::Alignment}
                       << (RegionBits + SizeBits);
           R->LargeSize = New.Size >= Large ? New.Size : R->LargeSize;
           return true;
         });
}

Block takeBlock(Space In, uint64_t Address) {
  Region *R = regionOf(In, Address, /*Add=*/false);
  Block Found;
  if (R && !within(*R, [&] {
        if (uint32_t At = R->Count ? R->find(Address) : 0;
            R->Count && R->Entries[At]) {
          Found = R->unpack(R->Entries[At]);
          removeAt(*R, At);
        }
        return true;
      }))
    arena::noteLoss(file::DroppedBlocks);
  return Found;
}

void forgetBlocks() {
  if (!HasLeaves)
    return;
  for (auto &InSpace : Leaves)
    for (Region *&Leaf : InSpace)
      if (Leaf)
        Leaf = nullptr;
  Tables = {};
  HasLeaves = IsBroken = false;
}

} // namespace footfall::rt::heap
