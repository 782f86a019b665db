// At a tick that finds a thread waiting for a lock, the keeper finds the
// holder, and looks where that is. So a lock that nobody waits for costs
// nothing. If the holder is waiting for a lock too, the blame goes on to that
// one's holder.
//
// A lock can change hands between the two steps, so its owner is read several
// times around the look. One that is held too briefly for that is blamed on the
// call that took it. While it is between two holders, the last one is blamed.

#include "waits/Holders.h"
#include "arena/SearchTree.h"
#include "keeper/Subject.h"
#include "light/Mode.h"
#include "light/StackLooks.h"
#include "waits/Locks.h"
#include "waits/Owners.h"

using footfall::file::LockKind;
using footfall::file::PartKind;

namespace footfall::rt {
namespace {

/// On each side of the look.
constexpr int ReadingsOfOwner = 4;
/// For how long the last holder stands in. A lock that is known by probes'
/// notes may only seem to be free.
constexpr uint64_t MemoryOfOwner = Second, MemoryOfNote = 50 * Millisecond;
constexpr uint32_t LongestChain = 256;
/// A cycle is made of looks at different moments, so it has to last.
constexpr uint64_t ShortestDeadlock = 250 * Millisecond;

bool isStillWith(const Owner &Found) {
  for (int Left = Found.Word ? ReadingsOfOwner : 0; Left; --Left)
    if (subject::read<uint32_t>(Found.Word) != Found.Value)
      return false;
  return true;
}

void forget(Watched &W) {
  W.Locks.Wants = {};
  W.Locks.Since = 0;
}

uint64_t callNumberAt(const Sample &S) {
  // Relaxed: its thread may be counting.
  return __atomic_load_n(&arena::at<Slot>(S.Slot)->Count, __ATOMIC_RELAXED);
}

bool spins(LockKind Kind) {
  return Kind == LockKind::Critical || Kind == LockKind::OpenMP;
}

} // namespace

void Holders::beginTick(uint64_t NewNow, Watched *NewFirst) {
  Now = NewNow;
  First = NewFirst;
}

void Holders::noteMoved(Watched &W) {
  if (W.Stuck)
    W.Stuck->Lock = 0;
}

void Holders::explain(Watched &W, bool HasRun) {
  auto *S = arena::at<Sample>(W.Last.Place);
  if (!S)
    return forget(W);
  if (HasRun) {
    // A fatal signal wakes it too, and its deadlock is then what the user
    // seeks.
    if (W.Last.Place != W.Locks.Place ||
        callNumberAt(*S) != W.Locks.CallNumber) {
      noteMoved(W);
      forget(W);
    }
    W.Locks.IsInUseKnown = false;
    findWant(W, *S);
  }
  if (W.Last.Cause == PartKind::LockWait || W.Last.Cause == PartKind::LockSpin)
    blame(W);
}

void Holders::findWant(Watched &W, Sample &S) {
  Cause Found;
  if (W.State == 'R') {
    const abi::LockFunction *Callee = lockCall(S.LockCall);
    if (Callee && spins(Callee->Kind))
      Found.Lock = notedAt(S, W.CursorAddress);
    Found.Is = Found.Lock     ? PartKind::LockSpin
               : W.isAtWork() ? PartKind::Other
                              : PartKind::Runnable;
  } else if (W.State != 'D') {
    Found = findCause(S, W.Files.tid(), W.CursorAddress);
  }
  // It has just woken. That sleep is taken to be like the last one here.
  if (Found.Is == PartKind::Runnable) {
    W.Last.Cause = S.Cause;
    W.Last.Lock = S.Lock;
    return forget(W);
  }

  W.Last.Cause = Found.Is;
  W.Last.Lock = Found.Lock ? arena::refOf(locks::find(Found.Lock, S)) : 0;
  if (W.State != 'R') {
    S.Cause = W.Last.Cause;
    S.Lock = W.Last.Lock;
  }
  if (!Found.Lock)
    return forget(W);
  LockNotes &Notes = W.Locks;
  if (!Notes.Since || Notes.Address != Found.Lock.Address)
    Notes.Since = Now;
  Notes.Wants = Found.Lock;
  Notes.Address = Found.Lock.Address;
  Notes.Place = W.Last.Place;
  Notes.CallNumber = callNumberAt(S);
}

Holders::Holding Holders::holdingFor(const Watched &Waiter) {
  uint64_t Address = Waiter.Locks.Wants.Address;
  Holding &Known = Cache[mixHash(Address) >> (64 - CacheBits)];
  if (Known.At == Now && Known.Address == Address && Known.By != &Waiter)
    return Known;
  Owner Found = findOwner(Waiter, First, Stack, mixHash(Now) >> 32);
  Known = {Address, Now, Found.Thread, 0, false, Found.IsFree};
  if (!Found.Thread)
    return Known;
  // A tight loop can fall in step with the readings. Its count gives it away.
  const LockNotes &Its = Found.Thread->Locks;
  const auto *Taken =
      Its.Address == Address ? arena::at<Sample>(Its.Place) : nullptr;
  uint64_t CallNumber = Taken ? callNumberAt(*Taken) : 0;
  if (isStillWith(Found))
    Known.Place = samplesStacks()
                      ? stacks::placeOfHolder(*Found.Thread)
                      : look(*Found.Thread, Stack, /*MaySkip=*/false).Place;
  Known.IsBrief = !Known.Place || !isStillWith(Found) ||
                  (Taken && Found.Word && callNumberAt(*Taken) != CallNumber);
  if (Known.IsBrief)
    Known.Place = arena::refOf(Taken);
  return Known;
}

bool Holders::isStuck(const Watched &W) const {
  return !W.Locks.Wants.IsTimed && Now - W.Locks.Since >= ShortestDeadlock;
}

void Holders::blame(Watched &W) {
  const Holding Direct =
      W.Locks.Wants ? holdingFor(W) : Holding{.IsFree = true};
  auto *Lock = arena::at<locks::Lock>(W.Last.Lock);
  // Nobody is in its way, so it is only passing through the call.
  if (!Lock || (W.Last.Cause == PartKind::LockSpin && !Direct.By &&
                Now - W.Locks.Since < Millisecond)) {
    W.Last.Cause = PartKind::Other;
    return;
  }
  if (Lock->Kind == LockKind::Rendezvous && Direct.By && !Lock->Name)
    Lock->Name = arena::addText(nameOf(*Direct.By->Of));

  Holding Last = Direct;
  bool AreAllStuck = isStuck(W);
  for (uint32_t Left = LongestChain; Last.By && !Last.IsBrief &&
                                     Last.By->Locks.Wants &&
                                     Last.By->Locks.Place == Last.Place;) {
    AreAllStuck &= isStuck(*Last.By);
    if (Last.By == &W && AreAllStuck)
      noteDeadlock(W, *Direct.By);
    if (Last.By == &W || !--Left) {
      Last = Direct;
      break;
    }
    Holding Next = holdingFor(*Last.By);
    if (!Next.Place)
      break;
    Last = Next;
  }

  if (Last.Place) {
    Lock->Blamed = Last.Place;
    Lock->BlamedAt = Now;
  }
  bool MayUseLast =
      (Last.IsFree || Last.IsBrief) &&
      Now - Lock->BlamedAt <
          (Lock->Kind == LockKind::Mutex || Lock->Kind == LockKind::Protected
               ? MemoryOfOwner
               : MemoryOfNote);
  W.Last.Blamed = Last.Place || MayUseLast ? Lock->Blamed : 0;
}

void Holders::noteDeadlock(Watched &W, const Watched &Holder) {
  if (!W.Stuck)
    W.Stuck = arena::addShared(image::Deadlock(), image::Kind::Deadlock);
  if (!W.Stuck || W.Stuck->Lock)
    return;
  *W.Stuck = {0, arena::refOf(W.Of), W.Last.Place, arena::refOf(Holder.Of)};
  __atomic_store_n(&W.Stuck->Lock, W.Last.Lock, __ATOMIC_RELEASE);
}

} // namespace footfall::rt
