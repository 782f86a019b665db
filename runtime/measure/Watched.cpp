// The thread runs on while it is looked at, and may end.

#include "measure/Watched.h"
#include "keeper/Subject.h"
#include "light/Mode.h"
#include "light/StackLooks.h"

namespace footfall::rt {

Look look(Watched &W, StackReader &Stack, bool MaySkip) {
  if (samplesStacks())
    return stacks::look(W);
  // A stack is lost if the keeper is held up while it reads that.
  constexpr int MostTries = 6;
  Look Result;
  Ref Place = 0;
  bool HasStack = false;
  for (int Left = MostTries; Left && !HasStack; --Left) {
    auto Seen = subject::read<Glimpse>(W.CursorAddress);
    Result.IsBookkeeping = Seen.isBusy();
    if (Seen.Cursor == addressOf(&Nowhere))
      Seen.Cursor = addressOf(W.Of->Root);
    // Or the words may have been another thread's, or nobody's.
    if (W.Of->tenure() != W.Tenure || !slotAt(Seen.Cursor))
      return {};
    Place = arena::refOf(pointerTo<Slot>(Seen.Cursor));
    HasStack = Stack.read(*W.Of, Place, Seen.NumLeases);
  }
  Result.IsStandIn =
      MaySkip && HasStack && W.StandIn && skipsPath(Place, Stack);
  Sample *Found = Result.IsStandIn
                      ? arena::at<Sample>(W.StandIn)
                      : findSample(Place, HasStack ? &Stack : nullptr);
  Result.Place = arena::refOf(Found);
  if (Found && Found->Above && !Found->Count && MaySkip &&
      !Result.IsBookkeeping)
    W.StandIn = Result.Place;
  return Result;
}

} // namespace footfall::rt
