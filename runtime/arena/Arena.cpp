// Allocation is lock-free, and safe against a signal handler that allocates in
// the middle of it or never returns. Space is claimed by writing its size into
// its first word with a compare-and-swap; whoever loses steps over the winner's
// claim. The positions kept here are only hints of where to start.

#include "arena/Arena.h"
#include "keeper/Keeper.h"

using footfall::image::Alignment;
using footfall::image::Kind;
using footfall::image::RecordHeader;

namespace footfall::rt::arena {

char *FootfallArenaBase;
uint64_t Committed;

namespace {

/// Blocks are small at first, because a program may have thousands of threads
/// with a few nodes each.
constexpr uint64_t SmallestBlock = 1024;
constexpr uint64_t LargestBlock = 16 * uint64_t{1024};

/// At least Committed.
uint64_t Mapped;
/// What Mapped is about to become. A child can be forked in the middle of that.
uint64_t Reaching;
/// Whether what lies between the two may be the rest of a file.
bool IsStretched;
/// Only grows, and is always at the start of a block or of free space. Relaxed:
/// it publishes nothing.
uint64_t Top = image::FirstBlock;
/// Changes only in a forked child, before it has threads.
uint64_t Inherited;
Allocator Common;

/// Returns zero if \p Claim was made at \p Offset, or else the size of the
/// claim that is there. Relaxed: the memory is zero and stays unpublished.
uint32_t tryClaim(uint64_t Offset, RecordHeader Claim) {
  RecordHeader Found{};
  __atomic_compare_exchange(reinterpret_cast<RecordHeader *>(base() + Offset),
                            &Found, &Claim, false, __ATOMIC_RELAXED,
                            __ATOMIC_RELAXED);
  return Found.Size;
}

bool commit(uint64_t Needed) {
  return Needed <= committed() ||
         (Needed <= LargestSize && keeper::grow(Needed));
}

/// Returns the block's offset, or zero.
uint64_t claimBlock(uint64_t Size) {
  for (uint64_t At = __atomic_load_n(&Top, __ATOMIC_RELAXED);
       commit(At + Size);) {
    uint32_t Taken =
        tryClaim(At, {static_cast<uint32_t>(Size), Kind::Block, 0});
    raiseTo(Top, At + (Taken ? Taken : Size));
    if (!Taken)
      return At;
    // Thousands may have been claimed while this thread waited for room.
    At = __atomic_load_n(&Top, __ATOMIC_RELAXED);
  }
  return 0;
}

bool mapAt(uint64_t Address, uint64_t Size) {
  long Result =
      systemCall(SYS_mmap, Address, Size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  // Kernels before 4.17 take the address as a hint.
  if (Result > 0 && Result != static_cast<long>(Address))
    systemCall(SYS_munmap, Result, Size);
  if (Result != static_cast<long>(Address))
    return false;
  systemCall(SYS_madvise, Address, Size, MADV_NOHUGEPAGE);
  if (LocksNewMemory)
    systemCall(SYS_munlock, Address, Size);
  return true;
}

/// Reserving the whole range would count against the program's limits on
/// address space and on locked memory. So start far from where the kernel puts
/// mappings.
char *mapFarAway(uint64_t Size) {
  char *Usual = mapMemory(PageSize);
  systemCall(SYS_munmap, Usual, PageSize);
  constexpr int64_t Gigabyte = int64_t{1} << 30;
  constexpr int64_t Distances[] = {-1024, -512, -64, -8, 8};
  for (int64_t Distance : Distances)
    if (uint64_t Address =
            roundUp(addressOf(Usual), HugePage) + Distance * Gigabyte;
        mapAt(Address, Size))
      return pointerTo<char>(Address);
  return nullptr;
}

template <typename Action> bool reach(uint64_t Size, Action Map) {
  Reaching = Size;
  if (Size > Mapped && Map())
    Mapped = Size;
  // Release: a child must find one of the two.
  __atomic_store_n(&Reaching, 0, __ATOMIC_RELEASE);
  return Size <= Mapped;
}

} // namespace

bool create() {
  if (base())
    return true;
  char *Start = mapFarAway(SmallestStep);
  if (!Start)
    return false;
  auto *Header = reinterpret_cast<image::Header *>(Start);
  Header->File = {file::Magic, file::Version, file::Form::Live};
  Header->LastKind = Kind::Last;
  Header->Base = addressOf(Start);
  Committed = Mapped = SmallestStep;
  FootfallArenaBase = Start;
  return true;
}

uint64_t used() {
  // The keeper and the process each have a Top of their own.
  uint64_t At = __atomic_load_n(&Top, __ATOMIC_RELAXED);
  while (const auto *Block = view().get<RecordHeader>(static_cast<Ref>(At))) {
    uint32_t Size = __atomic_load_n(&Block->Size, __ATOMIC_RELAXED);
    if (!Size || Size % CacheLine || At + Size > committed())
      break;
    At += Size;
  }
  raiseTo(Top, At);
  return At;
}

uint64_t mapped() { return Mapped; }
uint64_t inherited() { return Inherited; }

uint64_t nextSize(uint64_t Needed) {
  uint64_t Step = larger(SmallestStep, (Needed - Inherited) / 4);
  return smaller(
      LargestSize,
      roundUp(Needed + Step, wantsHugePages(Needed) ? HugePage : PageSize));
}

bool mapUpTo(uint64_t Size) {
  return (!IsStretched || trim()) && reach(Size, [Size] {
           return mapAt(addressOf(base()) + Mapped, Size - Mapped);
         });
}

bool stretchTo(uint64_t Size) {
  IsStretched = true;
  return reach(Size, [Size] {
    return systemCall(SYS_mremap, base() + Mapped - PageSize, PageSize,
                      PageSize + Size - Mapped, 0) > 0;
  });
}

void settleAfterFork() { Mapped = larger(Mapped, Reaching); }

bool trim() {
  if (Mapped > Committed &&
      systemCall(SYS_munmap, base() + Committed, Mapped - Committed) != 0)
    return false;
  Mapped = Committed;
  IsStretched = false;
  return true;
}

void noteCommitted(uint64_t Size) { raiseTo(Committed, Size); }

Allocator &sharedAllocator() { return Common; }

void *allocate(Allocator &From, uint64_t Size, uint16_t NumCounters) {
  RecordHeader Claim{0, Kind::Void, NumCounters};
  uint64_t Total = Claim.bodyOffset() + roundUp(Size, Alignment);
  if (Total > LargestSize)
    return nullptr;
  Claim.Size = static_cast<uint32_t>(Total);

  // Relaxed: a stale position only wastes the rest of a block.
  uint64_t Position = __atomic_load_n(&From.Position, __ATOMIC_RELAXED);
  uint64_t At = static_cast<uint32_t>(Position), End = Position >> 32;
  for (;;) {
    if (At + Total > End) {
      uint64_t Usual = End ? LargestBlock : SmallestBlock;
      uint64_t BlockSize = roundUp(Alignment + Total, CacheLine);
      // A large record gets a block to itself, and the open one stays open.
      if (BlockSize <= Usual / 4)
        BlockSize = Usual;
      uint64_t Block = claimBlock(BlockSize);
      if (!Block)
        return nullptr;
      At = Block + Alignment;
      End = Block + BlockSize;
    }
    uint32_t Taken = tryClaim(At, Claim);
    if (!Taken)
      break;
    At += Taken;
  }
  if (End - (At + Total) >= CacheLine)
    __atomic_store_n(&From.Position, End << 32 | (At + Total),
                     __ATOMIC_RELAXED);
  return base() + At + Claim.bodyOffset();
}

void publish(void *Body, Kind Type, uint16_t NumCounters) {
  auto *Header = reinterpret_cast<RecordHeader *>(
      static_cast<char *>(Body) -
      RecordHeader{0, Type, NumCounters}.bodyOffset());
  RecordHeader Finished{Header->Size, Type, NumCounters};
  // Release: a reader that sees the kind sees the body.
  __atomic_store(Header, &Finished, __ATOMIC_RELEASE);
}

bool isPublished(Ref Body) {
  RecordHeader Header{};
  __atomic_load(at<RecordHeader>(Body - Alignment), &Header, __ATOMIC_ACQUIRE);
  return Header.Type != Kind::Void;
}

Ref addText(Slice Text, Kind Type) {
  auto *Record = allocateShared<image::Text>(Text.size() + 1);
  if (!Record)
    return 0;
  Record->Length = static_cast<uint32_t>(Text.size());
  __builtin_memcpy(Record + 1, Text.begin(), Text.size());
  publish(Record, Type);
  return refOf(Record);
}

Slice text(Ref R) {
  const auto *Record = at<image::Text>(R);
  return Record ? Slice(Record->chars(), Record->Length) : Slice();
}

void noteLoss(file::Loss What) {
  // Relaxed: the flags publish nothing.
  if (base() && !(__atomic_load_n(&header().Losses, __ATOMIC_RELAXED) & What))
    __atomic_fetch_or(&header().Losses, What, __ATOMIC_RELAXED);
}

void noteFeature(file::Feature What) {
  // Relaxed: each record that needs it is published later, with release.
  if (!(__atomic_load_n(&header().Features, __ATOMIC_RELAXED) & What))
    __atomic_fetch_or(&header().Features, What, __ATOMIC_RELAXED);
}

void noteEnding(file::Ending How, uint32_t Detail) {
  header().EndingDetail = Detail;
  header().Ending = How;
}

void restart(uint64_t Used, uint64_t NewCommitted, uint64_t NewMapped) {
  Top = Inherited = Used;
  Committed = NewCommitted;
  Mapped = NewMapped;
  Reaching = 0;
  IsStretched = Mapped > Committed;
  Common = {};
}

} // namespace footfall::rt::arena
