// A clear starts a new generation, and the blocks of earlier ones are in no
// figure. Their holdings are used again once they are empty.

#include "heap/Accounts.h"
#include "arena/SearchTree.h"
#include "measure/Metrics.h"
#include "measure/Recording.h"
#include "process/Process.h"
#include "tree/CallTree.h"
#include "x86_64/Instructions.h"

using footfall::image::Amounts;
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

uint64_t &counterOf(Node &Site, uint32_t Which) {
  return const_cast<uint64_t &>(Site.figure(1 + Which));
}

uint32_t sizeClassOf(uint64_t Size) {
  constexpr uint64_t Smallest = file::largestInClass(0);
  uint32_t Bits = 64 - __builtin_clzll(larger(Size, Smallest) - 1);
  return smaller((Bits - __builtin_ctzll(Smallest) + 1) / 2,
                 file::NumSizeClasses - 1);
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
    // Acquire: pairs with the release of its last block.
    Found = __atomic_load_n(&Newest->NumBlocks, __ATOMIC_ACQUIRE) ? nullptr
                                                                  : Newest;
  }
  if (!Found) {
    Found = static_cast<Holding *>(
        arena::allocate(ThisThread->Memory, sizeof(Holding)));
    if (!Found)
      return nullptr;
    Found->Site = arena::refOf(&Site);
    Found->Newer = Newest ? Newest->Newer : arena::refOf(Found);
    (Newest ? Newest : Found)->Newer = arena::refOf(Found);
    prepend(All.Holdings, *Found);
  }
  Found->Bytes = {};
  Found->Generation = Generation;
  arena::publish(Found, image::Kind::Holding);
  Site.Children = arena::refOf(Found);
  return Found;
}

void addBlocks(Holding &To, uint64_t Count) {
  hasThreads() ? __atomic_fetch_add(&To.NumBlocks, Count, __ATOMIC_RELEASE)
               : addAsOneInstruction(To.NumBlocks, Count);
}

/// The holding changes first, so that it is in any peak that this makes.
void addBytes(Heap &All, Holding &To, uint64_t Bytes) {
  Amounts Old = To.Bytes.read(), Whole{};
  for (;;) {
    Whole = All.Whole.read();
    uint64_t Mark = Heap::markOf(Whole);
    if (replacePair(
            To.Bytes.Words, Old.Words,
            Amounts::of(Old.live() + Bytes, Holding::atPeak(Old, Mark), Mark)
                .Words,
            hasThreads()))
      break;
  }
  while (Heap::generationOf(Whole) == To.Generation) {
    uint64_t Live = (Whole.live() + Bytes) & Amounts::Most;
    if (replacePair(
            All.Whole.Words, Whole.Words,
            Amounts::of(Live, larger(Live, Whole.atPeak()), Whole.tags()).Words,
            hasThreads()))
      break;
  }
}

void release(Heap &All, Block Gone) {
  Holding &From = *arena::at<Holding>(Gone.Holding);
  addBytes(All, From, -Gone.Size);
  addBlocks(From, -uint64_t{1});
}

/// A container allocates its larger block, and then frees the old one.
bool isOutgrown(const Thread &T, Block Old) {
  constexpr uint64_t MostGrowth = 4;
  return T.Newest.Holding == Old.Holding &&
         T.Newest.Size > Old.Size + Old.Size / MostGrowth &&
         T.Newest.Size <= Old.Size * MostGrowth;
}

} // namespace

void beginAccounts(file::HeapCoverage Covers) {
  Coverage = Covers;
  if (Record) {
    Record->Covers = Covers;
    return;
  }
  // Every thread changes it, so it has a block to itself.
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
  if (Records)
    beginAccounts(Coverage);
}

void noteAllocation(Space In, uint64_t Address, uint64_t Size, bool HasGrown) {
  Heap *All = record();
  if (!All)
    return;
  if (!recording::isOn()) {
    if (ThisThread)
      ThisThread->Newest = {};
    return;
  }
  TreeWork Busy;
  Node *Site = ThisThread ? cachedMeasure(*ThisThread, /*Key=*/0) : nullptr;
  Site = Site && Site->NumCounters ? Site : findSite(*All);
  auto *To = Site ? arena::at<Holding>(Site->Children) : nullptr;
  if (uint32_t Generation = Heap::generationOf(All->Whole.read());
      Site && (!To || To->Generation != Generation))
    To = renewHolding(*All, *Site, Generation);
  Block Replaced;
  if (!To || !insertBlock(In, Address, {arena::refOf(To), Size}, Replaced))
    return arena::noteLoss(file::DroppedBlocks);
  if (Replaced.Holding)
    release(*All, Replaced);
  addAsOneInstruction(Site->Self.Count, Size);
  addAsOneInstruction(
      counterOf(*Site, image::FirstSizeClass + sizeClassOf(Size)), 1);
  if (HasGrown)
    addAsOneInstruction(counterOf(*Site, image::Regrowths), 1);
  addBlocks(*To, 1);
  addBytes(*All, *To, Size);
  ThisThread->Newest = {Address, Size, HasGrown ? 0 : arena::refOf(To)};
}

Block takeOut(Space In, uint64_t Address) {
  if (!Address || !record())
    return {};
  TreeWork Busy;
  return takeBlock(In, Address);
}

void putBack(Space In, uint64_t Address, Block Taken) {
  if (Block Replaced;
      Taken.Holding && !insertBlock(In, Address, Taken, Replaced))
    arena::noteLoss(file::DroppedBlocks);
}

void noteFree(uint64_t Address, Block Taken) {
  Heap *All = Taken.Holding ? record() : nullptr;
  if (!All)
    return;
  TreeWork Busy;
  const Holding &From = *arena::at<Holding>(Taken.Holding);
  Node &Site = *arena::at<Node>(From.Site);
  Thread &Owner = *arena::at<Thread>(Site.Index);
  bool IsOwn = &Owner == ThisThread;
  // Relaxed: whichever comes first of two threads' steps will do.
  bool IsNewest =
      __atomic_load_n(&Owner.Newest.Address, __ATOMIC_RELAXED) == Address;
  if (From.Generation == Heap::generationOf(All->Whole.read())) {
    if (IsNewest && IsOwn)
      addAsOneInstruction(counterOf(Site, image::OwnTemporaries), 1);
    else if (IsNewest)
      __atomic_fetch_add(&counterOf(Site, image::OthersTemporaries), 1,
                         __ATOMIC_RELAXED);
    else if (IsOwn && isOutgrown(Owner, Taken))
      addAsOneInstruction(counterOf(Site, image::Regrowths), 1);
  }
  if (IsOwn)
    Owner.Newest.Holding = 0;
  release(*All, Taken);
}

void startNextSet(bool KeepsBlocks) {
  if (!arena::view().get<Heap>(arena::roots().Heap))
    return;
  Amounts &Whole = arena::at<Heap>(arena::roots().Heap)->Whole;
  for (Amounts Old = Whole.read();;) {
    uint64_t Live = KeepsBlocks ? Old.live() : 0;
    if (replacePair(
            Whole.Words, Old.Words,
            Amounts::of(Live, Live,
                        Old.tags() +
                            (KeepsBlocks ? uint64_t{1} << Amounts::TagBits : 1))
                .Words,
            /*IsShared=*/true))
      return;
  }
}

} // namespace footfall::rt::heap
