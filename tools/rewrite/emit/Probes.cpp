// They build the same tree as the pass's probes do. But while the function's
// own code runs, its node is in the cursor:
//
//   entry        Node = cursor->Child;  if (Node->Key != Descriptor) arrive
//                cursor = Node;  table[frame] = Node
//   edge I       ++cursor->Counters[I]
//   call I       cursor += slot I;  ++cursor->Count
//                call
//   and landing  Node = table[frame];  if (Node->Key != Descriptor) resume
//                cursor = Node
//   return       if (cursor->Flags & NodeRestoresCursor) leave
//
// A function with a gap in its frame keeps its node there, and not in the
// table.
//
// Most functions have no use for %r11 and %r10. Then those hold the cursor's
// offset and the node, from the entry or a call to the next call.
//
// As there, whichever frame carries on puts its own node back, so exceptions,
// longjmp and fibers need no repair, and no return address is touched. Only
// after a leaf that cannot move the cursor is that just "cursor -= slot I".

#include "rewrite/emit/Probes.h"
#include "rewrite/analyse/Doubts.h"

using namespace llvm;
using footfall::abi::Helper;

namespace footfall::rewrite {

/// \p Thread holds the offset of the ThreadWords.
static Operand threadWord(Register Thread, int32_t Offset = 0) {
  constexpr uint8_t Fs = 0x64;
  return {.Base = Thread, .Offset = Offset, .SegmentPrefix = Fs};
}

static Operand belowReturnAddress(Operand Frame) {
  Frame.Offset -= 8;
  return Frame;
}

ProbeWriter::ProbeWriter(Emitter &Out, const Plan &P, Address Descriptor,
                         const Liveness &Live)
    : Out(Out), P(P), F(*P.F), Descriptor(Descriptor) {
  static_assert(ScratchOrder[0] == R11 && ScratchOrder[1] == R10);
  RegisterSet InUse = F.Changes | F.Output;
  for (const Block &B : F.Blocks)
    for (Index I = B.First; I != B.End; ++I)
      InUse |= Live.Before[I];
  Held = InUse & Followed ? 0 : Followed;
}

void ProbeWriter::loadCursor(Register Thread, Register Node) {
  Out.load(Out.Runtime.threadOffset(), Thread);
  Out.load(threadWord(Thread), Node);
}

/// In the first two registers of a probe.
void ProbeWriter::provideNode(Register Thread, Register Node) {
  if (!Held)
    loadCursor(Thread, Node);
}

void ProbeWriter::reload() {
  if (Held)
    loadCursor(R11, R10);
}

std::optional<Operand> ProbeWriter::frame() const {
  const Row *R = Out.row();
  if (!R || !R->Expression.empty() || is_contained(ScratchOrder, R->Base))
    return std::nullopt;
  return Operand{R->Base, R->Offset - 8};
}

/// Replaces \p Thread with its window. Returns where that has its distance.
Operand ProbeWriter::findWindow(Register Place, Register Thread,
                                Assembler::Label Outside) {
  Out.load(threadWord(Thread, offsetof(abi::ThreadWords, Frames)), Thread);
  Out.compare(Place, {Thread, offsetof(abi::FrameWindow, Begin)});
  Out.jump(Outside, Above);
  Out.compare(Place, {Thread, offsetof(abi::FrameWindow, End)});
  Out.jump(Outside, BelowOrEqual);
  return {Thread, offsetof(abi::FrameWindow, Distance)};
}

void ProbeWriter::passAddress(Operand Place, Register Spare, unsigned Number) {
  Out.lea(Out.adjusted(Place), Spare);
  Out.store(Spare, HelperCall::word(Number));
}

/// In the word for \p Place, on the stack. \p Node is also in the cursor. It
/// overwrites both registers, unless they are held.
void ProbeWriter::saveNode(Operand Place, Register Thread, Register Node) {
  Assembler::Label Done = Out.newLabel();
  Assembler::Label Outside = Out.stub([=, this] {
    HelperCall Slow(Out);
    passAddress(Place, Thread, 2);
    Slow.call(Helper::Keep);
    Slow.finish();
    Out.jump(Done);
  });
  if (Operand Now = Out.adjusted(Place); Now.Base == Rsp && !Now.Offset) {
    Out.load(findWindow(Rsp, Thread, Outside), Thread);
    Out.store(Node, {Rsp, 0, Thread});
    Out.bind(Done);
    if (Held)
      Out.load(Out.Runtime.threadOffset(), Thread);
  } else {
    Out.lea(Now, Node);
    Out.add(findWindow(Node, Thread, Outside), Node);
    loadCursor(Thread, Thread);
    Out.store(Thread, {Node});
    Out.bind(Done);
    reload();
  }
}

void ProbeWriter::findNode(Operand Frame, RegisterSet Live, bool ByShortcut) {
  if (F.IsResolver)
    announce({abi::Event::Resolver});
  Scratch S = borrow(Live, {2});
  Register Other = S[0], Node = S[1];
  loadCursor(Other, Node);
  Out.add({Node}, Node);
  Out.lea(Operand::at(Descriptor + (ByShortcut ? abi::ShortcutKeyOffset : 0)),
          Other);
  Out.compare(Other, {Node});
  Out.lea({Node, -abi::NodeKeyOffset}, Node);
  Assembler::Label Found = Out.newLabel();
  Out.jump(Out.stub([=, this] {
    HelperCall Slow(Out);
    Out.store(Other, Slow.word(0));
    passAddress(Frame, Other, 1);
    if (!ByShortcut) {
      F.IsReaddressed ? Out.leaOut(F.entry(), Other)
                      : Out.lea(Operand::at(F.entry()), Other);
      Out.store(Other, Slow.word(2));
    }
    Slow.call(Helper::Arrive);
    Out.load(Slow.word(0), Node);
    Slow.finish();
    Out.jump(Found);
  }),
           NotEqual);
  Out.bind(Found);
  Out.load(Out.Runtime.threadOffset(), Other);
  Out.store(Node, threadWord(Other));
  // A signal handler can find its node in the slot of a call that is on its
  // way.
  if (F.IsPublic && !ByShortcut)
    Out.increment({Node, abi::SlotCountOffset});
  if (P.hasGap())
    Out.store(Node, Out.adjusted(belowReturnAddress(Frame)));
  else if (F.HasCalls)
    saveNode(Frame, Other, Node);
  S.release();
}

void ProbeWriter::openGap(const Row &Wider, Assembler::Label WayOut,
                          RegisterSet Live) {
  constexpr int32_t Word = 8;
  if (P.InFrame == Gap::WithReturnAddress) {
    Out.lowerStack(Word);
    Out.push({Rsp, Word});
    Out.noteLowered(Word);
  } else {
    Out.lowerStack(GapSize);
  }
  Out.noteLowered(-GapSize);
  Out.setRow(&Wider);
  if (P.InFrame == Gap::WithWayOut) {
    Scratch S = borrow(Live, {1});
    Out.lea(WayOut, S[0]);
    Out.store(S[0], {Rsp});
    S.release();
  }
}

void ProbeWriter::closeGap(const Row &Original) {
  Out.lea({Rsp, GapSize}, Rsp);
  Out.setRow(&Original);
}

/// A forked child has zeroes for its parent's nodes until it asks for them.
void ProbeWriter::inheritFlags(RegisterSet Live) {
  Scratch S = borrow(Live, {1});
  Register Node = Held ? R10 : S[0];
  provideNode(Node, Node);
  Out.compareNumber(0, {Node, abi::NodeKeyOffset});
  S.release();
  Assembler::Label Done = Out.newLabel();
  Out.jump(Out.stub([=, this] {
    HelperCall Slow(Out);
    Slow.passStackPointer();
    Slow.call(Helper::Keep);
    Slow.finish();
    resume(Live);
    Out.jump(Done);
  }),
           Equal);
  Out.bind(Done);
}

void ProbeWriter::leaveShortcut(RegisterSet Live) {
  std::optional<Operand> Frame = frame();
  if (!Frame)
    report_fatal_error("a shortcut was planned to end in an unknown frame");
  findNode(*Frame, Live, /*ByShortcut=*/true);
}

void ProbeWriter::redirect(RegisterSet Live) {
  Scratch S = borrow(Live, {1});
  HelperCall Slow(Out);
  passAddress(Operand::at(F.entry()), S[0], 2);
  Slow.call(Helper::Redirect);
  Slow.finish();
  S.release();
}

void ProbeWriter::count(uint32_t Counter, RegisterSet Live) {
  bool KeepsFlags = Live & AllFlags & ~CarryFlag;
  Scratch S = borrow(Live, {KeepsFlags || Held ? 2U : 1U});
  Register Spare = S[0], Node = S[KeepsFlags || Held];
  Operand Place{Node, abi::counterOffset(Counter)};
  if (!Held && Out.row() && Out.row()->Gap)
    Out.load(Out.adjusted(belowReturnAddress(*frame())), Node);
  else
    provideNode(Spare, Node);
  if (KeepsFlags) {
    Out.load(Place, Spare);
    Out.lea({Spare, 1}, Spare);
    Out.store(Spare, Place);
    if (Held)
      Out.load(Out.Runtime.threadOffset(), Spare);
  } else {
    Out.increment(Place);
  }
  S.release();
}

void ProbeWriter::beforeCall(const CallSite &Site, bool Returns,
                             RegisterSet Live) {
  bool IsIndirect = Site.To.Kind == Callee::Indirect;
  Operand Pointer = Site.To.Pointer;
  Scratch S = borrow(Live, {IsIndirect ? 3U : 2U, Pointer.registers()});
  Register Thread = S[0], Node = S[1], Slot = IsIndirect ? S[2] : Node;
  int32_t Offset = offsetOf(Site);
  // Without a frame to go by, the stack pointer at the call will do.
  if (Site.IsTail ? Returns && (!F.HasCalls || P.hasGap()) : !frame()) {
    provideNode(Thread, Node);
    saveNode({Rsp}, Thread, Node);
  }
  provideNode(Thread, Node);

  if (IsIndirect) {
    Register Target = Pointer.IsRegister ? Pointer.Base : Thread;
    if (!Pointer.IsRegister)
      Out.load(Out.adjusted(Pointer), Target);
    Out.lea({Node, Offset - abi::NodeKeyOffset}, Slot);
    Out.add({Node, Offset}, Slot);
    Out.compare(Target, {Slot, abi::NodeKeyOffset});
    Assembler::Label Found = Out.newLabel();
    Out.jump(Out.stub([=, this] {
      HelperCall Slow(Out);
      Out.lea({Node, Offset}, Slot);
      Out.store(Slot, Slow.word(0));
      Out.store(Target, Slow.word(1));
      Slow.call(Helper::Aim);
      Out.load(Slow.word(0), Slot);
      Slow.finish();
      Out.jump(Found);
    }),
             NotEqual);
    Out.bind(Found);
    if (!Pointer.IsRegister)
      Out.load(Out.Runtime.threadOffset(), Thread);
  }
  Out.addNumber(IsIndirect ? abi::slotOffset(0) : Offset, Operand::of(Slot));
  Out.increment({Slot, abi::SlotCountOffset});
  Out.store(Slot, threadWord(Thread));
  if (Site.IsTail && F.IsPublic)
    Out.testByte(abi::NodeRestoresCursor,
                 {Node, abi::NodeFlagsOffset - (IsIndirect ? 0 : Offset)});
  S.release();
}

/// \p Pushed bytes have gone on the stack since \p Frame was worked out.
void ProbeWriter::restoreNode(std::optional<Operand> Frame, int32_t Pushed,
                              const Scratch &S) {
  Register Other = S[0], Node = S[1];
  Operand Key = Frame.value_or(Operand{Rsp});
  Key.Offset += Key.Base == Rsp ? Pushed : 0;
  Assembler::Label Found = Out.newLabel();
  Assembler::Label Lost = Out.stub([=, this] {
    HelperCall Slow(Out);
    Out.lea(Operand::at(Descriptor), Other);
    Out.store(Other, Slow.word(0));
    Out.storeNumber(Frame.has_value(), Slow.word(1));
    passAddress(Key, Other, 2);
    Slow.call(Helper::Resume);
    Out.load(Slow.word(0), Node);
    Slow.finish();
    Out.jump(Found);
  });
  Out.load(Out.Runtime.threadOffset(), Other);
  Out.lea(Out.adjusted(Key), Node);
  Out.add(findWindow(Node, Other, Lost), Node);
  Out.load({Node}, Node);
  Out.test(Node);
  Out.jump(Lost, Equal);
  if (P.Shortcut.empty()) {
    Out.lea(Operand::at(Descriptor), Other);
    Out.compare(Other, {Node, abi::NodeKeyOffset});
  } else {
    Out.lea(Operand::at(Descriptor + abi::ShortcutKeyOffset), Other);
    Out.subtract({Node, abi::NodeKeyOffset}, Other);
    Out.compareNumber(abi::ShortcutKeyOffset, Operand::of(Other));
  }
  Out.jump(Lost, P.Shortcut.empty() ? NotEqual : Above);
  Out.bind(Found);
  Out.load(Out.Runtime.threadOffset(), Other);
  Out.store(Node, threadWord(Other));
  S.release();
}

/// Without a gap it is the longest probe, and most of a function's calls need
/// the same one, so they share it.
void ProbeWriter::resume(RegisterSet Live) {
  std::optional<Operand> Frame = frame();
  Live |= AllRegisters & ~Followed;
  Live &= AllRegisters & ~Held;
  if (Frame && Out.row()->Gap) {
    Scratch S(Out, Live, /*RedZoneIsInUse=*/false, {2});
    Out.load(Out.adjusted(belowReturnAddress(*Frame)), S[1]);
    Out.load(Out.Runtime.threadOffset(), S[0]);
    Out.store(S[1], threadWord(S[0]));
    return S.release();
  }
  auto [Routine, IsNew] = Resumers.try_emplace(
      {Frame ? Frame->Base : NoRegister, Frame ? Frame->Offset : 0, Live});
  if (IsNew)
    Routine->second = Out.stub([=, this] {
      InRoutine = Row::atEntry();
      Out.setRow(Out.row() ? &InRoutine : nullptr);
      restoreNode(Frame, /*Pushed=*/8,
                  Scratch(Out, Live, /*RedZoneIsInUse=*/false, {2}));
      Out.ret();
    });
  Out.call(Routine->second);
}

void ProbeWriter::stepBack(const CallSite &Site, RegisterSet Live) {
  if (Held) {
    if (Site.To.Known->Changes & Held)
      reload();
    Out.addNumber(-offsetOf(Site), Operand::of(R10));
    return Out.store(R10, threadWord(R11));
  }
  Scratch S = borrow(Live, {1});
  Out.load(Out.Runtime.threadOffset(), S[0]);
  Out.addNumber(-offsetOf(Site), threadWord(S[0]));
  S.release();
}

void ProbeWriter::testForVisit(RegisterSet Live) {
  Scratch S = borrow(Live, {1});
  Register Node = Held ? R10 : S[0];
  provideNode(Node, Node);
  Out.testByte(abi::NodeRestoresCursor, {Node, abi::NodeFlagsOffset});
  S.release();
}

void ProbeWriter::leave() {
  HelperCall Slow(Out);
  Out.storeNumber(P.HasTimeline ? abi::RecordsDeparture : 0, Slow.word(0));
  Slow.passStackPointer();
  Slow.call(Helper::Leave);
  Slow.finish();
}

void ProbeWriter::handOver(const CallSite &Site) {
  HelperCall Slow(Out);
  Out.storeNumber(
      (P.HasTimeline ? abi::RecordsDeparture : 0) |
          (Site.Before == Stamp::None ? 0 : abi::RecordsTailCall) |
          (Site.To.Name == FOOTFALL_COUNT ? abi::CalleeReadsCursor : 0),
      Slow.word(0));
  if (Site.TakesShortcut) {
    Out.store(Rax, Slow.word(2));
    passAddress(Operand::at(Site.To.Known->entry()), Rax, 1);
    Out.load(Slow.word(2), Rax);
  } else {
    Out.storeNumber(0, Slow.word(1));
  }
  Slow.passStackPointer();
  Slow.call(Helper::HandOver);
  Out.compareNumber(0, Slow.word(0));
  Slow.finish();
}

void ProbeWriter::record(Stamp How, abi::EventKind What, int32_t FromCursor) {
  if (How == Stamp::None)
    return;
  bool IsTimed = How == Stamp::Timed || How == Stamp::Landing;
  Out.call(Out.Runtime.helper(IsTimed ? Helper::Timed : Helper::Shared));
  Out.raw("\x0f\x1f\x80");
  Out.raw(bytesOf(FromCursor + static_cast<int32_t>(What)));
}

void ProbeWriter::recordCall(const CallSite &Site) {
  // Only a call's stack pointer is matched with anything, and a call overwrites
  // the red zone anyway.
  int32_t Skipped = Site.IsTail && Site.Before != Stamp::None ? RedZone : 0;
  Out.lowerStack(Skipped);
  record(Site.Before,
         Site.IsTail ? abi::EventKind::TailCall : abi::EventKind::Call);
  Out.lowerStack(-Skipped);
}

void ProbeWriter::recordReturn(const CallSite &Site) {
  if (Site.After == Stamp::SameAsCall || Site.After == Stamp::Landing)
    record(Site.After, abi::EventKind::Landing);
  else
    record(Site.After, abi::EventKind::Return, offsetOf(Site));
}

void ProbeWriter::recordLanding() {
  record(P.HasTimeline ? Stamp::Landing : Stamp::None, abi::EventKind::Landing);
}

void ProbeWriter::callCopyHelper(Register Count, uint8_t Scale) {
  HelperCall Slow(Out);
  Out.store(Rdi, Slow.word(0));
  Out.store(Rsi, Slow.word(1));
  Out.lea({NoRegister, 0, Count, Scale}, Rsi);
  Out.store(Rsi, Slow.word(2));
  Out.load(Slow.word(1), Rsi);
  Slow.call(Helper::Copy);
  Slow.finish();
}

void ProbeWriter::announceCopyCall() {
  // Two frames: a coroutine's first function, and the one that suspends it.
  constexpr int32_t SmallestStack = 32;
  Assembler::Label Done = Out.newLabel();
  Out.compareNumber(SmallestStack, Operand::of(Rdx));
  Out.jump(Out.stub([=, this] {
    callCopyHelper(Rdx, 1);
    Out.jump(Done);
  }),
           AboveOrEqual);
  Out.bind(Done);
}

void ProbeWriter::keepingFlags(function_ref<void()> Write) {
  Out.lowerStack(RedZone);
  Out.pushFlags();
  Out.noteLowered(8);
  Write();
  Out.popFlags();
  Out.noteLowered(-8);
  Out.lowerStack(-RedZone);
}

void ProbeWriter::announceStringCopy(uint8_t ItemSize) {
  // In the second byte of the flags. The runtime cannot run with it set.
  constexpr uint8_t Backwards = 4;
  keepingFlags([&] {
    Assembler::Label Done = Out.newLabel();
    Out.testByte(Backwards, {Rsp, 1});
    Out.jump(Done, NotEqual);
    callCopyHelper(Rcx, ItemSize);
    Out.bind(Done);
  });
}

void ProbeWriter::announce(abi::Events Around) {
  HelperCall Slow(Out);
  Out.storeNumber(static_cast<int32_t>(Around.packed()), Slow.word(0));
  Out.store(Rdi, Slow.word(1));
  Out.store(Rsi, Slow.word(2));
  Slow.call(Helper::BeforeCall);
  Slow.finish();
}

void ProbeWriter::announceReturn() {
  HelperCall Slow(Out);
  Out.store(Rax, Slow.word(0));
  Slow.call(Helper::AfterCall);
  Slow.finish();
}

/// None of these callees is variadic, so %rax is free. %r11 gets what it may
/// be holding already.
void ProbeWriter::noteLock(const abi::LockFunction &Callee) {
  Register Lock = Rdi;
  if (Callee.Argument == abi::NoArgument)
    Out.storeNumber(abi::UnnamedLock, Operand::of(Lock));
  else
    Lock = Arguments[Callee.Argument];
  Out.load(Out.Runtime.threadOffset(), R11);
  if (Callee.Step != abi::LockStep::Gives)
    Out.store(Lock, threadWord(R11, abi::WantedLockOffset));
  if (Callee.Step == abi::LockStep::Wants)
    return;
  Out.multiply32(abi::LockFactor, Lock, Rax);
  Out.shiftRight32(abi::LockShift, Rax);
  Operand Entry = threadWord(R11, abi::HeldLocksOffset);
  Entry.Index = Rax;
  Entry.Scale = sizeof(uint32_t);
  Callee.Step == abi::LockStep::Gives ? Out.subtract32(Lock, Entry)
                                      : Out.add32(Lock, Entry);
}

} // namespace footfall::rewrite
