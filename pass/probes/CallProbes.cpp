// The probes at a function's entry, around its calls, and at its exits:
//
//   entry        Slot = cursor;  Node = Slot->Child
//                if (Node->Key != Descriptor) Node = enter(Descriptor)
//     if public  cursor = Node;  ++Node->Entries
//   call I       ++Node->Slots[I].Count;  cursor = &Node->Slots[I]
//                call;  cursor = Node
//   return
//     if public  cursor = Slot
//
// A function that takes its slot in a register counts the call itself, and
// looks for its node only on the way to a call. A rare site leaves its work to
// the runtime or the callee.
//
// The node stays in the function's own frame. There is no shadow stack, so
// exceptions, longjmp and fibers need no repair: whichever frame carries on
// stores its own node. A public function leaves the cursor as it found it,
// because it may be a signal handler that landed in the middle of a probe.

#include "probes/CallProbes.h"
#include "plan/Resumptions.h"
#include "probes/EdgeProbes.h"
#include "probes/LockProbes.h"
#include "probes/Lookups.h"
#include "x86_64/EventProbes.h"
#include "x86_64/FrameProbes.h"
#include "x86_64/ProbeBuilder.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// See findCursorOnce.
constexpr size_t MostSitesOfSmallFunction = 256;

GlobalVariable *getCursor(Module &M) {
  if (GlobalVariable *Existing = M.getNamedGlobal(FOOTFALL_CURSOR))
    return Existing;
  return new GlobalVariable(M, PointerType::getUnqual(M.getContext()), false,
                            GlobalValue::ExternalLinkage, nullptr,
                            FOOTFALL_CURSOR, nullptr,
                            GlobalValue::InitialExecTLSModel);
}

class ProbeInserter {
public:
  ProbeInserter(const FunctionPlan &Plan, Constant *Descriptor)
      : Plan(Plan), F(*Plan.F), Descriptor(Descriptor),
        Cursor(getCursor(*F.getParent())) {}

  void run() {
    bool SuitsFrame = FrameProbes::suit(Plan);
    const Opening Top(F, /*PassesArguments=*/SuitsFrame);
    Instruction *Start = Top.start();
    SetVector<Instruction *> Resumptions = findResumptions(Plan);
    HasOwnWork = !callsAtOnce(Plan, Start);
    std::vector<Instruction *> CounterPlaces = placeCounters(Plan);
    SmallVector<Instruction *> Returns = findReturns(Plan);

    // A tail call has to be able to return instead, which takes the long way.
    if (SuitsFrame && none_of(Plan.Sites, std::mem_fn(&CallSite::IsTail)))
      return probeInFrame(Start, Resumptions, CounterPlaces, Returns);
    if (Plan.Sites.size() > MostSitesOfSmallFunction)
      Cursor = ProbeBuilder(Start).findCursorOnce();
    ProbeBuilder Entry(Start);
    if (Plan.TakesSlot) {
      CallerSlot = F.getArg(F.arg_size() - 1);
      Entry.increment(CallerSlot, abi::SlotCountOffset);
      if (HasOwnWork && Plan.HasRareCaller)
        Entry.store(CallerSlot, Cursor);
    } else {
      CallerSlot = Entry.load(Entry.getPtrTy(), Cursor);
    }
    if (!Plan.needsNode())
      return;

    // The slow paths are calls that the code generator cannot see.
    F.addFnAttr(Attribute::NoRedZone);
    findNode(Plan.TakesSlot ? firstNeed(Plan, Start,
                                        to_vector(concat<Instruction *const>(
                                            Resumptions, CounterPlaces)))
                            : Start);
    Top.markPrologue();
    // A callback's node is not in the slot. And unoptimised, an increment is
    // several instructions, during which a signal handler could enter this same
    // node through it.
    if (Plan.IsPublic && (HasOwnWork || F.hasOptNone()))
      Resumptions.insert(Start);
    for (Instruction *Place : Resumptions)
      ProbeBuilder(Place).store(Node, Cursor);
    if (Plan.IsPublic)
      ProbeBuilder(Start).increment(Node, abi::SlotCountOffset);
    insertCounters(CounterPlaces, Node);
    countLibraryWork(Plan, CounterPlaces.size(),
                     [&](Instruction *) { return Node; });
    if (Plan.HasTimeline)
      recordLandings(F, Node);
    for (auto [Index, Site] : enumerate(Plan.Sites))
      probeCall(Site, Index);
    if (!Plan.IsPublic)
      return;
    for (Instruction *Return : Returns) {
      if (ProbeBuilder Builder(Return); Plan.HasTimeline)
        recordDeparture(addColdPath(isVisit(Builder), Return));
      ProbeBuilder(Return).store(CallerSlot, Cursor);
    }
  }

private:
  void probeInFrame(Instruction *Start,
                    const SetVector<Instruction *> &Resumptions,
                    ArrayRef<Instruction *> CounterPlaces,
                    ArrayRef<Instruction *> Returns) {
    F.addFnAttr(Attribute::NoRedZone);
    // Its caller's slot times a function as well as its own node does, unless
    // it is a callback.
    bool MovesCursor =
        Plan.IsPublic &&
        (HasOwnWork || (Plan.Sites.empty() && !F.hasLinkOnceLinkage()));
    FrameProbes Frame(Plan, MovesCursor);
    Frame.enter(Start, Descriptor);
    for (Instruction *Place : Resumptions)
      Frame.resume(Place);
    for (auto [Index, Place] : enumerate(CounterPlaces))
      Frame.count(Place, abi::counterOffset(Index));
    countLibraryWork(Plan, CounterPlaces.size(),
                     [&](Instruction *Before) { return Frame.node(Before); });
    for (auto [Index, Site] : enumerate(Plan.Sites)) {
      if (!Site.Target.empty() && !Site.PassesSlot) {
        Frame.call(Site.Call, abi::slotOffset(Index));
        continue;
      }
      Node = Frame.node(Site.Call);
      probeCall(Site, Index);
    }
    for (Instruction *Return : Returns)
      Frame.leave(Return);
  }

  void findNode(Instruction *Before) {
    Node = checkNode(ProbeBuilder(Before).follow(CallerSlot), Descriptor,
                     Before, [&](ProbeBuilder &Cold) { return enter(Cold); });
    Node->setName("footfall.node");
  }

  Value *enter(ProbeBuilder &Cold) {
    if (Plan.TakesSlot && Plan.HasRareCaller && !HasOwnWork)
      Cold.store(CallerSlot, Cursor);
    Value *Arguments[] = {Descriptor, Cold.addressOfReturnAddress(), &F};
    return Cold.callRuntime(FOOTFALL_ENTER,
                            ArrayRef(Arguments).drop_back(!Plan.IsPublic));
  }

  /// Whether code without probes entered the function.
  Value *isVisit(ProbeBuilder &Builder) const {
    Value *Flags =
        Builder.peek(Builder.getInt8Ty(), Node, abi::NodeFlagsOffset);
    return Builder.CreateIsNotNull(
        Builder.CreateAnd(Flags, abi::NodeRestoresCursor));
  }

  void probeCall(const CallSite &Site, uint32_t Index) {
    int32_t Offset = abi::slotOffset(Index);
    ProbeBuilder Builder(Site.Call);
    Value *Slot = nullptr;
    if (Site.PassesSlot) {
      Slot = Builder.address(Node, Offset);
      Site.Call->setArgOperand(Site.Call->arg_size() - 1, Slot);
      // Left to the callee, this would time its prologue, and the wait for its
      // first instructions, with the caller.
      if (!Site.IsRare && !Site.HasStub)
        Builder.store(Slot, Cursor);
    } else if (Site.IsRare && Site.Target.empty()) {
      Slot = Builder.callRuntime(
          FOOTFALL_CALL_THROUGH,
          {Builder.address(Node, Offset), Site.Call->getCalledOperand()});
    } else if (Site.IsRare) {
      Slot = Builder.announceCall(Node, Index);
    } else {
      Slot = Site.Target.empty() ? findTargetSlot(Site, Node, Offset)
                                 : Builder.address(Node, Offset);
      ProbeBuilder Hot(Site.Call);
      Hot.increment(Slot, abi::SlotCountOffset);
      Hot.store(Slot, Cursor);
    }
    recordCall(Site, Slot, Node, Offset);
    // Only a jump can pass on a variadic function's unnamed arguments.
    if (Site.IsTail && Plan.IsPublic &&
        !(Site.Call->isMustTailCall() && F.isVarArg()))
      addReturningCopy(cast<CallInst>(*Site.Call));
  }

  /// After a tail call, nobody would put the cursor back for a caller without
  /// probes, and all of that caller's time would go to the callee. For such
  /// callers alone, make an ordinary call. Only the first call of a chain is
  /// affected, so the stack stays bounded.
  void addReturningCopy(CallInst &Call) {
    BasicBlock *Head = Call.getParent();
    BasicBlock *Jumps = Head->splitBasicBlock(&Call);
    ValueToValueMapTy Copies;
    BasicBlock *Returns = CloneBasicBlock(Jumps, Copies, ".returning", &F);
    remapInstructionsInBlocks({Returns}, Copies);
    auto &Copy = *cast<CallInst>(Copies[&Call]);
    Copy.setTailCallKind(CallInst::TCK_NoTail);
    insertLockNote(Copy);
    if (Plan.HasTimeline)
      recordDeparture(Returns->getTerminator());
    ProbeBuilder(Returns->getTerminator()).store(CallerSlot, Cursor);

    Instruction *OldBranch = Head->getTerminator();
    ProbeBuilder Builder(OldBranch);
    Builder.CreateCondBr(isVisit(Builder), Returns, Jumps,
                         unlikely(F.getContext()));
    OldBranch->eraseFromParent();
  }

  const FunctionPlan &Plan;
  Function &F;
  Constant *Descriptor;
  Value *Cursor;
  bool HasOwnWork = false;
  Value *CallerSlot = nullptr;
  Value *Node = nullptr;
};

} // namespace

void insertProbes(const FunctionPlan &Plan, Constant *Descriptor) {
  ProbeInserter(Plan, Descriptor).run();
}

} // namespace footfall::pass
