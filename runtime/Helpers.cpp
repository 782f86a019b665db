// The slow paths of rewritten code. RewrittenABI.h gives their arguments.

#include "CallTree.h"
#include "EntryKind.h"
#include "FrameTable.h"
#include "Modules.h"
#include "Process.h"
#include "Streams.h"
#include "Visits.h"

#include "footfall/Events.h"

using footfall::abi::Event;

namespace footfall::rt {
namespace {

enum CallerKind : uint8_t { Unknown, CLibrary, CxxLibrary };

/// What the watched call that this thread is in has still to announce.
__thread Event Awaited = Event::None;

CallerKind kindOfCaller(uint64_t Address) {
  // A fiber's first function can have any number of arguments.
  if (startsFiber(Address))
    return Unknown;
  Slice Name = libraryAt(Address).afterLast('/');
  if (Name == "libc.so.6" || Name.startsWith("ld-linux"))
    return CLibrary;
  return Name.startsWith("libstdc++.so") || Name.startsWith("libgomp.so")
             ? CxxLibrary
             : Unknown;
}

/// A tail call can become an ordinary one only if it passes nothing on the
/// stack, and it can pass no more than the function itself was given. The C
/// library gives its callbacks nothing there, nor does a thread's start.
bool hasOnlyRegisterArguments(Visit &V) {
  uint64_t Caller = *pointerTo<uint64_t>(V.Frame);
  if (V.Caller != Caller) {
    V.CallerKind = kindOfCaller(Caller);
    V.Caller = Caller;
  }
  return V.CallerKind == CLibrary ||
         (V.CallerKind == CxxLibrary && V.Saved == &Nowhere);
}

} // namespace

extern "C" {

Node *footfallArrive(const abi::Function *F, uint64_t Code,
                     const uint64_t *Frame) {
  Node *N = footfallEnter(F, Code, Frame);
  if (N->Flags & abi::NodeRestoresCursor)
    beginVisit(addressOf(Frame));
  provideFrameTable();
  return N;
}

Node *footfallResume(const abi::Function *F, uint64_t, uint64_t Frame) {

  const Visit *V = Frame ? findVisit(Frame) : nullptr;
  Node *N = findLostNode(*F, V && V->Saved ? abi::NodeRestoresCursor : 0,
                         /*FlagsAreKnown=*/Frame != 0);
  provideFrameTable();
  if (Frame)
    Words.FrameTable[(Frame & Words.FrameMask) / sizeof(uint64_t)] =
        addressOf(N);
  return N;
}

void footfallLeave(uint64_t Records, uint64_t, uint64_t Frame) {
  if (Records & abi::RecordsDeparture)
    timeline::footfallDepart(Frame);
  endVisit(Frame);
}

/// The callee may have no probes, and then nobody would put the cursor back. So
/// do it now. A callee that has probes finds its call site in the visit.
uint64_t footfallHandOver(uint64_t Records, uint64_t, uint64_t Frame) {
  Visit *V = findVisit(Frame);
  if (V && V->Saved && hasOnlyRegisterArguments(*V)) {
    if (Records & abi::RecordsTailCall)
      timeline::record(abi::EventKind::TailCall, Cursor, Frame);
    return true;
  }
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

void footfallAfterCall() {
  Event What = Awaited;
  Awaited = Event::None;
  if (What != Event::None)
    notify(What, 0);
}
}

} // namespace footfall::rt
