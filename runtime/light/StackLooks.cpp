// The kernel tells where a blocked thread's stack is, and the keeper unwinds
// that. Where it may not ask, the thread's last call out is all that is known.
// Of a running thread there is only the last sample.

#include "light/StackLooks.h"
#include "addresses/AddressSampler.h"
#include "keeper/Subject.h"
#include "light/StackTime.h"

namespace footfall::rt::stacks {
namespace {

/// Returns its LastCall.
const Slot *readWords(Watched &W) {
  auto Seen = subject::read<abi::ThreadWords>(W.CursorAddress);
  const Slot *Locking = slotAt(addressOf(Seen.LastLocking));
  // Relaxed: the thread may be counting.
  uint64_t Count =
      Locking ? __atomic_load_n(&Locking->Count, __ATOMIC_RELAXED) : 0;
  StackNotes &Notes = W.Stacks;
  if (Locking != Notes.Locking || Count != Notes.NumLockings)
    Notes = {Notes.SleptAt, Notes.SleptIn, Locking, Count, readClock()};
  return slotAt(addressOf(Seen.LastCall));
}

Ref placeAt(const Thread &T, const Slot *Call) {
  return Call ? arena::refOf(findSample(arena::refOf(Call), nullptr))
              : unsampledPlace(T);
}

/// Zero if it is running, or is ready to.
Ref placeOfSleeper(Watched &W) {
  const BlockedCall Blocked = readSystemCall(W.Files.tid());
  if (Blocked.State == BlockedCall::Running ||
      (Blocked.State == BlockedCall::Hidden && W.Files.state() == 'R'))
    return 0;
  const Slot *Call = W.Stacks.SleptIn = readWords(W);
  if (Blocked.State == BlockedCall::Hidden)
    return W.Stacks.SleptAt = placeAt(*W.Of, Call);
  hits::Stack Frames;
  addresses::unwind(Frames, Blocked);
  return W.Stacks.SleptAt = placeOf(
             *W.Of, Frames,
             confirm(Call, Frames, Blocked.State == BlockedCall::InCall));
}

Ref lastSampled(const Thread &T) {
  return arena::view().get<Sample>(T.Stacks.Last) ? T.Stacks.Last
                                                  : unsampledPlace(T);
}

} // namespace

Look look(Watched &W) {
  Look Found{placeOfSleeper(W)};
  if (!Found.Place) {
    // It may have just woken, and be waiting for a core.
    bool MayNotHaveMoved = readWords(W) == W.Stacks.SleptIn && W.Stacks.SleptAt;
    Found = {.Place = MayNotHaveMoved ? W.Stacks.SleptAt : lastSampled(*W.Of),
             .IsStandIn = true};
  }
  // Or the words may have been another thread's, or nobody's.
  return W.Of->tenure() == W.Tenure ? Found : Look();
}

Ref placeOfHolder(Watched &W) {
  if (Ref Asleep = placeOfSleeper(W))
    return Asleep;
  const Slot *Call = readWords(W);
  if (!W.Stacks.Locking)
    return Call ? placeAt(*W.Of, Call) : 0;
  return W.Of->Stacks.LastAt >= W.Stacks.LockedSince
             ? lastSampled(*W.Of)
             : placeAt(*W.Of, W.Stacks.Locking);
}

void noteSpin(Watched &W) {
  auto &Notes = W.Of->Stacks;
  Notes.SpinsAt = W.Last.Cause == file::PartKind::LockSpin ? W.Last.Place : 0;
  Notes.Lock = W.Last.Lock;
  Notes.Blamed = W.Last.Blamed;
}

} // namespace footfall::rt::stacks
