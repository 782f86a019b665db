// The slow paths of rewritten code. RewrittenABI.h gives their arguments.

#include "process/Process.h"
#include "rewritten/FrameTable.h"
#include "rewritten/Visits.h"
#include "timeline/Streams.h"
#include "tree/CallTree.h"
#include "tree/EntryKind.h"

#include "footfall/abi/WatchedCalls.h"

using footfall::abi::Event;

namespace footfall::rt {
namespace {

/// What the watched call that this thread is in has still to announce.
__thread Event Awaited = Event::None;

/// A tail call can become an ordinary one only if it passes nothing on the
/// stack, and it can pass no more than the function itself was given. The C
/// library gives its callbacks nothing there, nor does a signal or a thread's
/// start. A fiber's first function can have any number of arguments.
bool hasOnlyRegisterArguments(const Visit &V) {
  Origin From = originOf(V.Caller);
  return From == Origin::CLibrary || From == Origin::Signal ||
         (From == Origin::CxxLibrary && V.Saved == &Nowhere);
}

void keep(uint64_t Frame, uint64_t Node) {
  if (uint64_t *Word = moveToFrame(Frame))
    *Word = Node;
}

} // namespace

extern "C" {

Node *footfallArrive(uint64_t Key, const uint64_t *Frame, uint64_t Code) {
  const auto *F = pointerTo<abi::Function>(Key & ~abi::ShortcutKeyOffset);
  Node *N = Key == addressOf(F) ? footfallEnter(F, Frame, Code)
                                : enterByShortcut(*F, Frame);
  if (N->Flags & abi::NodeRestoresCursor) {
    Bookkeeping Busy;
    beginVisit(addressOf(Frame));
    // Even if it makes no calls: a copy of the stack finds visits by the table.
    keep(addressOf(Frame), addressOf(N));
  }
  return N;
}

/// It becomes an indirect call, which the tools take off the slot's count.
void footfallRedirect(uint64_t, uint64_t, uint64_t Address) {
  Node *Target = findTarget(*Cursor, Address);
  Slot *Call = (Target ? Target : scratchNode(1))->slots();
  ++Call->Count;
  Cursor = Call;
  Bookkeeping::resume();
}

void footfallKeep(uint64_t, uint64_t, uint64_t Frame) {
  keep(Frame, addressOf(Cursor));
}

Node *footfallResume(const abi::Function *F, uint64_t IsFrame, uint64_t Place) {
  uint64_t *Word = moveToFrame(Place);
  Node *Kept = Word ? pointerTo<Node>(*Word - *Word % sizeof(*Word)) : nullptr;
  // A forked child gets an inherited node only when it asks.
  if (arena::contains(addressOf(Kept)) && !Kept->Key)
    Kept = ownerOf(&Kept->Self);
  if (Kept && Kept->Key - addressOf(F) <= abi::ShortcutKeyOffset)
    return Kept;

  const Visit *V = IsFrame ? findVisit(Place) : nullptr;
  Node *N = findLostNode(*F, V && V->Saved ? abi::NodeRestoresCursor : 0,
                         /*FlagsAreKnown=*/IsFrame);
  // Another function has had this frame, so the stack was replaced unseen.
  if (IsFrame && Kept &&
      (N->Flags & (file::Coarse | file::Leased)) == file::Coarse)
    arena::noteLoss(file::MixedPaths);
  if (Word && IsFrame)
    *Word = addressOf(N);
  return N;
}

void footfallLeave(uint64_t Records, uint64_t, uint64_t Frame) {
  if (Records & abi::RecordsDeparture)
    timeline::footfallDepart(Frame);
  endVisit(Frame);
}

/// The callee may have no probes, and then nobody would put the cursor back. So
/// do it now. A callee that has probes finds its call site in the visit.
uint64_t footfallHandOver(uint64_t Records, uint64_t Address, uint64_t Frame) {
  Visit *V = findVisit(Frame);
  if (V && V->Saved &&
      ((Records & abi::CalleeReadsCursor) || hasOnlyRegisterArguments(*V))) {
    if (Records & abi::RecordsTailCall)
      timeline::record(abi::EventKind::TailCall, Cursor, Frame);
    return true;
  }
  if (Address)
    footfallRedirect(0, 0, Address);
  if (V && V->Saved && arena::contains(addressOf(Cursor)))
    V->Tail = const_cast<Slot *>(Cursor);
  footfallLeave(Records, 0, Frame);
  return false;
}

void footfallBeforeCall(uint64_t Packed, uint64_t First, uint64_t Second) {
  abi::Events Around = abi::Events::unpack(Packed);
  if (Around.Before == Event::SystemCall) {
    Around = abi::aroundSystemCall(First);
    First = Second;
  }
  if (Around.Before != Event::None)
    notify(Around.Before, static_cast<int>(First));
  if (Around.After != Event::None)
    Awaited = Around.After;
}

void footfallAfterCall(uint64_t Result) {
  Event What = Awaited;
  Awaited = Event::None;
  if (What != Event::None)
    notify(What, static_cast<int>(Result));
}
}

} // namespace footfall::rt
