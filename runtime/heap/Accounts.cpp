// A clear starts a new generation, and the blocks of earlier ones are in no
// figure. Their holdings are used again once they are empty.

#include "heap/Accounts.h"
#include "arena/SearchTree.h"
#include "heap/Peak.h"
#include "measure/Metrics.h"
#include "measure/Recording.h"
#include "process/Process.h"
#include "tree/CallTree.h"
#include "x86_64/Instructions.h"

using footfall::image::Heap;
using footfall::image::Holding;

namespace footfall::rt::heap {
namespace {

/// Null unless the heap is being recorded. Relaxed: the record is in shared
/// memory that every thread has.
Heap *Record;
/// A forked child cannot read it there.
file::HeapCoverage Coverage;

Heap *record() {
  if (!FootfallMissCache.SameProcess) [[unlikely]]
    checkForFork();
  return __atomic_load_n(&Record, __ATOMIC_RELAXED);
}

__thread bool IsInside;

/// While it lasts, the thread is in the accounts. A signal handler that
/// allocates meanwhile gets no turn, since it would wait for its own thread.
class Turn {
public:
  Turn() : IsOwn(!IsInside) {
    IsInside = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (!IsOwn) [[unlikely]]
      arena::noteLoss(file::DroppedBlocks);
  }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn() {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    IsInside = !IsOwn;
  }
  explicit operator bool() const { return IsOwn; }

private:
  Bookkeeping Busy;
  const bool IsOwn;
};

/// \p R is not zero.
template <typename T> T &recordAt(Ref R) {
  return *reinterpret_cast<T *>(arena::base() + R);
}

uint64_t &counterOf(Node &Site, uint32_t Which) {
  __builtin_assume(!Site.NumSlots);
  return const_cast<uint64_t &>(Site.figure(1 + Which));
}

uint32_t sizeClassOf(uint64_t Size) {
  // Most blocks are small, and a branch on their sizes would be mispredicted.
  constexpr uint32_t NumSmall = 3;
  uint32_t Class = 0;
  for (uint32_t I = 0; I != NumSmall; ++I)
    Class += Size > file::largestInClass(I);
  if (Size > file::largestInClass(NumSmall)) [[unlikely]]
    while (Class != file::NumSizeClasses - 1 &&
           Size > file::largestInClass(Class))
      ++Class;
  return Class;
}

[[gnu::noinline]] Node *findSite(Heap &All) {
  Thread *T = currentThread(/*Function=*/0);
  Node *Site =
      T ? findMeasure(*T, arena::refOf(&All), image::NumHeapCounters) : nullptr;
  if (Site)
    cacheMeasure(*Site, /*Key=*/0);
  return Site;
}

/// A Measure has no children, so that field has its newest holding.
[[gnu::noinline]] Holding *renewHolding(Heap &All, Node &Site,
                                        uint32_t Generation) {
  constexpr int MostTries = 4;
  auto *Newest = arena::at<Holding>(Site.Children);
  Holding *Found = nullptr;
  for (int Left = Newest ? MostTries : 0; Left && !Found; --Left) {
    Newest = arena::at<Holding>(Newest->Newer);
    Found = Newest->NumBlocks.read() ? nullptr : Newest;
  }
  if (!Found) {
    Found = static_cast<Holding *>(
        arena::allocate(ThisThread->Memory, sizeof(Holding)));
    if (!Found)
      return nullptr;
    Found->Site = arena::refOf(&Site);
    Found->Owner = Site.Index;
    Found->Newer = Newest ? Newest->Newer : arena::refOf(Found);
    (Newest ? Newest : Found)->Newer = arena::refOf(Found);
    prepend(All.Holdings, *Found);
  }
  Found->Kept[Holding::BytesThen] = 0;
  Found->Generation = Generation;
  arena::publish(Found, image::Kind::Holding);
  Site.Children = arena::refOf(Found);
  return Found;
}

/// Comes before each change.
void keepPeak(const Heap &All, Holding &H) {
  uint64_t Mark = All.mark();
  uint64_t Old[2] = {__atomic_load_n(&H.Kept[Holding::Mark], __ATOMIC_RELAXED)};
  if (!hasThreads()) {
    uint64_t Then = H.Kept[Holding::BytesThen], Now = H.Bytes.read();
    H.Kept[Holding::BytesThen] = Old[Holding::Mark] < Mark ? Now : Then;
    __atomic_store_n(&H.Kept[Holding::Mark], Mark, __ATOMIC_RELEASE);
    return;
  }
  Old[Holding::BytesThen] =
      __atomic_load_n(&H.Kept[Holding::BytesThen], __ATOMIC_RELAXED);
  while (Old[Holding::Mark] < Mark &&
         !replacePair(H.Kept, Old, {Mark, H.Bytes.read()})) {
  }
}

void add(image::SplitSum &To, uint64_t Amount, bool IsOwn) {
  if (IsOwn)
    __atomic_store_n(&To.Own, To.Own + Amount, __ATOMIC_RELEASE);
  else
    __atomic_fetch_add(&To.Others, Amount, __ATOMIC_RELEASE);
}

// A block is in its holding for longer than in the ledger, so it is in any peak
// that it has helped to make.

void hold(Heap &All, Holding &To, uint64_t Size) {
  keepPeak(All, To);
  add(To.NumBlocks, 1, /*IsOwn=*/true);
  add(To.Bytes, Size, /*IsOwn=*/true);
  addRoom(All, ThisThread, -static_cast<int64_t>(Size));
}

[[gnu::always_inline]] inline void release(Heap &All, Holding &From,
                                           uint64_t Size, bool IsOwn) {
  if (From.Generation == All.generation())
    addRoom(All, ThisThread, static_cast<int64_t>(Size));
  keepPeak(All, From);
  add(From.Bytes, -Size, IsOwn);
  add(From.NumBlocks, -uint64_t{1}, IsOwn);
}

[[gnu::noinline]] void releaseUnseen(Heap &All, Block Gone) {
  auto &From = recordAt<Holding>(Gone.Holding);
  release(All, From, Gone.Size, From.Owner == arena::refOf(ThisThread));
}

[[gnu::always_inline]] inline bool insert(Heap &All, Space In, uint64_t Address,
                                          Block New) {
  Region *R = regionOf(In, Address, /*Add=*/true);
  Block Replaced;
  if (!R || !R->insert(Address, New, Replaced)) [[unlikely]]
    return false;
  if (Replaced.Holding) [[unlikely]]
    releaseUnseen(All, Replaced);
  return true;
}

[[gnu::always_inline]] inline Block take(Space In, uint64_t Address) {
  Region *R = regionOf(In, Address, /*Add=*/false);
  return R ? R->take(Address) : Block();
}

/// A container allocates its larger block, and then frees the old one.
bool isOutgrown(const Thread &T, Block Old) {
  constexpr uint64_t MostGrowth = 4;
  return T.Newest.Holding == Old.Holding &&
         T.Newest.Size > Old.Size + Old.Size / MostGrowth &&
         T.Newest.Size <= Old.Size * MostGrowth;
}

[[gnu::always_inline]] inline void countFree(Heap &All, uint64_t Address,
                                             Block Taken) {
  auto &From = recordAt<Holding>(Taken.Holding);
  auto &Site = recordAt<Node>(From.Site);
  auto &Owner = recordAt<Thread>(From.Owner);
  bool IsOwn = &Owner == ThisThread;
  bool IsCounted = From.Generation == All.generation();
  // Relaxed: whichever comes first of two threads' steps will do.
  bool IsNewest =
      __atomic_load_n(&Owner.Newest.Address, __ATOMIC_RELAXED) == Address;
  if (IsOwn) [[likely]] {
    counterOf(Site, image::OwnTemporaries) += IsCounted & IsNewest;
    if (isOutgrown(Owner, Taken) && IsCounted)
      ++counterOf(Site, image::Regrowths);
    Owner.Newest.Holding = 0;
  } else if (IsCounted && IsNewest) {
    __atomic_fetch_add(&counterOf(Site, image::OthersTemporaries), 1,
                       __ATOMIC_RELAXED);
  }
  release(All, From, Taken.Size, IsOwn);
}

} // namespace

void beginAccounts(file::HeapCoverage Covers) {
  Coverage = Covers;
  if (Record) {
    Record->Covers = Covers;
    return;
  }
  // Every thread reads it, so it has a block to itself.
  Allocator Own;
  auto *New = static_cast<Heap *>(arena::allocate(Own, sizeof(Heap)));
  if (!New)
    return;
  New->Covers = Covers;
  arena::publish(New, image::Kind::Heap);
  arena::roots().Heap = arena::refOf(New);
  __atomic_store_n(&Record, New, __ATOMIC_RELEASE);
}

bool hasAccounts() { return record(); }

void resetInChild(bool Records) {
  if (!Record)
    return;
  Record = nullptr;
  forgetBlocks();
  resetLocksInChild();
  TheLedger = {};
  if (Records)
    beginAccounts(Coverage);
}

[[gnu::flatten]] void noteAllocation(Space In, uint64_t Address, uint64_t Size,
                                     bool HasGrown) {
  Heap *All = record();
  if (!All)
    return;
  if (!recording::isOn()) [[unlikely]] {
    if (ThisThread)
      ThisThread->Newest = {};
    return;
  }
  Turn Mine;
  if (!Mine)
    return;
  Node *Site = ThisThread ? cachedMeasure(*ThisThread, /*Key=*/0) : nullptr;
  if ((!Site || !Site->NumCounters) && !(Site = findSite(*All))) [[unlikely]]
    return arena::noteLoss(file::DroppedBlocks);
  if (uint32_t Now = All->generation();
      (!Site->Children ||
       recordAt<Holding>(Site->Children).Generation != Now) &&
      !renewHolding(*All, *Site, Now)) [[unlikely]]
    return arena::noteLoss(file::DroppedBlocks);
  const Ref To = Site->Children;
  if (!insert(*All, In, Address, {To, Size})) [[unlikely]]
    return arena::noteLoss(file::DroppedBlocks);
  Site->Self.Count += Size;
  ++counterOf(*Site, image::FirstSizeClass + sizeClassOf(Size));
  if (HasGrown)
    ++counterOf(*Site, image::Regrowths);
  hold(*All, recordAt<Holding>(To), Size);
  ThisThread->Newest = {Address, Size, HasGrown ? 0 : To};
}

[[gnu::flatten]] void noteFree(Space In, uint64_t Address) {
  Heap *All = record();
  if (!All)
    return;
  Turn Mine;
  Block Taken = Mine ? take(In, Address) : Block();
  if (Taken.Holding)
    countFree(*All, Address, Taken);
}

Block takeOut(uint64_t Address) {
  if (!Address || !record())
    return {};
  Turn Mine;
  return Mine ? take(Space::Allocator, Address) : Block();
}

void finishTaking(uint64_t Address, Block Taken, bool IsFreed) {
  Heap *All = Taken.Holding ? record() : nullptr;
  if (!All)
    return;
  if (Turn Mine; Mine && IsFreed)
    countFree(*All, Address, Taken);
  else if (Mine && !insert(*All, Space::Allocator, Address, Taken))
    arena::noteLoss(file::DroppedBlocks);
}

void startNextSet(bool KeepsBlocks) {
  if (!arena::view().get<Heap>(arena::roots().Heap))
    return;
  auto &All = recordAt<Heap>(arena::roots().Heap);
  __atomic_fetch_add(&All.Generation, !KeepsBlocks, __ATOMIC_RELAXED);
  __atomic_fetch_add(&All.NumSets, 1, __ATOMIC_RELAXED);
}

} // namespace footfall::rt::heap
