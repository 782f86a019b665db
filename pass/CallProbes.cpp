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
// For a timeline, the caller also records each call and its return, and a
// public function records its own return if its caller has no such probes.
//
// The node stays in the function's own frame. There is no shadow stack, so
// exceptions, longjmp and fibers need no repair: whichever frame carries on
// stores its own node. A public function leaves the cursor as it found it,
// because it may be a signal handler that landed in the middle of a probe.

#include "CallProbes.h"
#include "EdgeProbes.h"
#include "ProbeBuilder.h"

#include "LLVMVersions.h"
#include "footfall/TimelineABI.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// So few register operations may be timed with the call before them, when that
/// saves a store to the cursor.
constexpr unsigned MostUntimedInstructions = 6;

/// See findCursorOnce.
constexpr size_t MostSitesOfSmallFunction = 256;

constexpr StringLiteral EventClobbers = "~{r8},~{r9},~{r10},";

GlobalVariable *getCursor(Module &M) {
  if (GlobalVariable *Existing = M.getNamedGlobal(FOOTFALL_CURSOR))
    return Existing;
  return new GlobalVariable(M, PointerType::getUnqual(M.getContext()), false,
                            GlobalValue::ExternalLinkage, nullptr,
                            FOOTFALL_CURSOR, nullptr,
                            GlobalValue::InitialExecTLSModel);
}

/// The code generator loads the cursor's offset anew for each access, and then
/// merges those loads in quadratic time. This is what it would arrive at. It is
/// an offset from %fs, so it stays right if a fiber moves to another thread.
Value *findCursorOnce(Instruction *Before) {
  constexpr unsigned RelativeToFs = 257;
  ProbeBuilder Builder(Before);
  CallInst *Offset = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getPtrTy(RelativeToFs), false),
                     "movq " FOOTFALL_CURSOR "@GOTTPOFF(%rip), $0", "=r",
                     /*hasSideEffects=*/false));
  Offset->setDoesNotThrow();
  Offset->setNoSanitizeMetadata();
  return Offset;
}

class ProbeInserter {
public:
  ProbeInserter(const FunctionPlan &Plan, Constant *Descriptor)
      : Plan(Plan), F(*Plan.F), Descriptor(Descriptor),
        Cursor(getCursor(*F.getParent())),
        Pointer(PointerType::getUnqual(F.getContext())) {
    for (const CallSite &Site : Plan.Sites)
      Calls.insert(Site.Call);
  }

  void run() {
    // The slow paths are calls that the code generator cannot see.
    F.addFnAttr(Attribute::NoRedZone);

    Instruction *Start = gatherAllocas();
    // Otherwise a breakpoint on the function would show its arguments unset.
    bool MarksPrologue = compat::PrologueEndsAtFirstBranch && F.hasOptNone() &&
                         F.getSubprogram();
    while (MarksPrologue && !Start->getDebugLoc() && !Start->isTerminator() &&
           !isa<CallBase>(Start))
      Start = Start->getNextNode();
    std::vector<Instruction *> CounterPlaces = placeCounters(Plan);
    SetVector<Instruction *> Resumptions = findResumptions(Start);
    SmallVector<Instruction *> Returns = findReturns();

    if (Plan.Sites.size() > MostSitesOfSmallFunction)
      Cursor = findCursorOnce(Start);
    probeEntry(Start);
    if (MarksPrologue)
      F.getEntryBlock().getTerminator()->setDebugLoc(Start->getDebugLoc());
    for (Instruction *Place : Resumptions)
      ProbeBuilder(Place).store(Node, Cursor);
    if (Plan.IsPublic)
      ProbeBuilder(Start).increment(Node, abi::SlotCountOffset);
    insertCounters(CounterPlaces, Node);
    if (Plan.HasTimeline)
      recordLandings();
    for (auto [Index, Site] : enumerate(Plan.Sites))
      probeCall(Site, abi::slotOffset(Index));
    if (!Plan.IsPublic)
      return;
    for (Instruction *Return : Returns) {
      if (ProbeBuilder Builder(Return); Plan.HasTimeline)
        recordDeparture(addColdPath(isVisit(Builder), Return));
      ProbeBuilder(Return).store(CallerSlot, Cursor);
    }
  }

private:
  /// A fixed-size alloca that left the entry block would become a dynamic one.
  /// Returns the first instruction after them all.
  Instruction *gatherAllocas() {
    Instruction *Start = nullptr;
    for (Instruction &I : make_early_inc_range(F.getEntryBlock())) {
      auto *Alloca = dyn_cast<AllocaInst>(&I);
      if (!Alloca || !Alloca->isStaticAlloca())
        Start = Start ? Start : &I;
      else if (Start)
        Alloca->moveBefore(*Start->getParent(), Start->getIterator());
    }
    return Start;
  }

  /// Whether the cursor is about to be set again anyway.
  bool isSoonOverwritten(const Instruction *I) const {
    for (unsigned Work = 0; Work <= MostUntimedInstructions;
         I = I->getNextNode()) {
      if (Calls.contains(I) || isa<ReturnInst, UnreachableInst>(I))
        return true;
      if (I->isDebugOrPseudoInst() || I->isLifetimeStartOrEnd())
        continue;
      if (I->isTerminator() || I->mayReadOrWriteMemory() || I->isIntDivRem() ||
          isa<CallBase>(I) || I->getType()->isFPOrFPVectorTy())
        return false;
      ++Work;
    }
    return false;
  }

  /// Where the function's own code starts to run, or carries on.
  SetVector<Instruction *> findResumptions(Instruction *Start) const {
    SetVector<Instruction *> Places;
    if (Plan.IsPublic)
      Places.insert(Start);
    for (const CallSite &Site : Plan.Sites) {
      if (Site.Call->isTerminator())
        for (BasicBlock *Next : successors(Site.Call))
          Places.insert(&*Next->getFirstInsertionPt());
      else if (!Site.IsTail)
        Places.insert(Site.Call->getNextNode());
    }
    // Unoptimised, an increment is several instructions. While the cursor is
    // still at the caller's slot, a signal handler could enter this same node.
    Places.remove_if([&](Instruction *I) {
      return isSoonOverwritten(I) && !(I == Start && F.hasOptNone());
    });
    return Places;
  }

  /// Those that do not follow a tail call.
  SmallVector<Instruction *> findReturns() const {
    SmallPtrSet<const BasicBlock *, 8> EndInTailCall;
    for (const CallSite &Site : Plan.Sites)
      if (Site.IsTail)
        EndInTailCall.insert(Site.Call->getParent());
    SmallVector<Instruction *> Returns;
    for (BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()) &&
          !EndInTailCall.contains(&Block))
        Returns.push_back(Block.getTerminator());
    return Returns;
  }

  /// Splits off a cold block that runs when \p Condition holds.
  Instruction *addColdPath(Value *Condition, Instruction *Before) const {
    Instruction *End = SplitBlockAndInsertIfThen(
        Condition, Before, /*Unreachable=*/false,
        MDBuilder(F.getContext()).createUnlikelyBranchWeights());
    End->setDebugLoc({});
    cast<Instruction>(Condition)->getParent()->getTerminator()->setDebugLoc({});
    return End;
  }

  /// Inline assembly rather than a call, so that a leaf function stays a leaf
  /// and the hot path's registers are allocated as if it were not there. Going
  /// through the GOT avoids lazy binding, which would lose %r10 and %r11.
  Value *callRuntime(ProbeBuilder &Builder, StringRef Symbol,
                     ArrayRef<Value *> Arguments,
                     StringRef Clobbers = "") const {
    return addAssembly(Builder, ("call *" + Symbol + "@GOTPCREL(%rip)").str(),
                       Arguments, Clobbers);
  }

  Value *addAssembly(ProbeBuilder &Builder, StringRef Text,
                     ArrayRef<Value *> Arguments, StringRef Clobbers) const {
    static constexpr StringLiteral Registers[] = {"0,", "{r10},", "{ax},"};
    std::string Constraints = "={r11},";
    for (StringRef Register : ArrayRef(Registers).take_front(Arguments.size()))
      Constraints += Register;
    Constraints += (Clobbers + "~{flags}").str();
    // Link-time inlining could carry this into a function that has a red zone.
    // Asking for an aligned stack rules that out wherever it goes.
    bool MayBeInlined = F.getParent()->getModuleFlag("EnableSplitLTOUnit");
    SmallVector<Type *, 3> Types(Arguments.size(), Pointer);
    CallInst *Call = Builder.CreateCall(
        InlineAsm::get(FunctionType::get(Pointer, Types, false),
                       join(split(Text, '$'), "$$"), Constraints,
                       /*hasSideEffects=*/true, MayBeInlined),
        Arguments);
    Call->setDoesNotThrow();
    Call->setNoSanitizeMetadata();
    return Call;
  }

  /// The child of \p Slot if its key is \p Key, or else what \p Miss returns.
  Value *lookUp(Value *Slot, Value *Key, Instruction *Before,
                function_ref<Value *(ProbeBuilder &)> Miss) const {
    ProbeBuilder Hot(Before);
    Value *Child = Hot.load(Pointer, Slot);
    BasicBlock *HotBlock = Before->getParent();
    ProbeBuilder Cold(addColdPath(
        Hot.CreateICmpNE(Hot.peek(Pointer, Child, abi::NodeKeyOffset), Key),
        Before));
    Value *Found = Miss(Cold);
    PHINode *Result =
        PHINode::Create(Pointer, 2, "", Before->getParent()->begin());
    Result->addIncoming(Child, HotBlock);
    Result->addIncoming(Found, Cold.GetInsertBlock());
    return Result;
  }

  void probeEntry(Instruction *Start) {
    CallerSlot = ProbeBuilder(Start).load(Pointer, Cursor);
    Node = lookUp(CallerSlot, Descriptor, Start, [&](ProbeBuilder &Cold) {
      if (!Plan.IsPublic)
        return callRuntime(Cold, FOOTFALL_ENTER, {Descriptor});
      return callRuntime(Cold, FOOTFALL_ENTER,
                         {Descriptor, &F,
                          Cold.CreateIntrinsic(
                              Intrinsic::addressofreturnaddress, Pointer, {})});
    });
    Node->setName("footfall.node");
  }

  /// Whether code without probes entered the function.
  Value *isVisit(ProbeBuilder &Builder) const {
    Value *Flags =
        Builder.peek(Builder.getInt8Ty(), Node, abi::NodeFlagsOffset);
    return Builder.CreateIsNotNull(
        Builder.CreateAnd(Flags, abi::NodeRestoresCursor));
  }

  void record(Instruction *Before, Stamp How, abi::EventKind What, Value *Base,
              int32_t Offset = 0) const {
    if (How == Stamp::None)
      return;
    ProbeBuilder Builder(Before);
    Value *Word = Builder.field(Base, Offset + static_cast<int32_t>(What));
    // An event in line takes some 90 bytes, so rare code makes a call.
    const BasicBlock &Block = *Before->getParent();
    if (F.hasOptNone() || F.hasOptSize() || Block.isEHPad() ||
        isa<UnreachableInst>(Block.getTerminator()))
      callRuntime(Builder,
                  How == Stamp::Timed ? FOOTFALL_TIMED : FOOTFALL_SHARED, Word,
                  EventClobbers);
    else if (How == Stamp::Timed)
      addAssembly(Builder, FOOTFALL_TIMED_IN_LINE, Word,
                  (EventClobbers + "~{rax},~{rdx},").str());
    else
      addAssembly(Builder, FOOTFALL_SHARED_IN_LINE, Word, EventClobbers);
  }

  void recordCall(const CallSite &Site, Value *Slot, int32_t Offset) const {
    record(Site.Call, Site.Before,
           Site.IsTail ? abi::EventKind::TailCall : abi::EventKind::Call, Slot);
    if (Site.After == Stamp::None)
      return;
    Instruction *Next = Site.Call->getNextNode();
    if (auto *Invoke = dyn_cast<InvokeInst>(Site.Call)) {
      BasicBlock *Normal = Invoke->getNormalDest();
      if (!Normal->getSinglePredecessor())
        Normal = SplitEdge(Invoke->getParent(), Normal);
      Next = &*Normal->getFirstInsertionPt();
    }
    if (Site.After == Stamp::Landing)
      record(Next, Stamp::Timed, abi::EventKind::Landing, Node);
    else if (Site.After == Stamp::SameAsCall)
      record(Next, Stamp::Shared, abi::EventKind::Landing, Node);
    else
      record(Next, Site.After, abi::EventKind::Return, Node, Offset);
  }

  void recordLandings() const {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
          I.isEHPad() ||
          (Call && Call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp))
        record(I.getNextNode(), Stamp::Timed, abi::EventKind::Landing, Node);
  }

  void recordDeparture(Instruction *Before) const {
    ProbeBuilder Builder(Before);
    callRuntime(
        Builder, FOOTFALL_DEPART,
        Builder.CreateIntrinsic(Intrinsic::addressofreturnaddress, Pointer, {}),
        EventClobbers);
  }

  void probeCall(const CallSite &Site, int32_t Offset) {
    Value *Slot = ProbeBuilder(Site.Call).field(Node, Offset);
    if (Site.Target.empty()) {
      // Each target of an indirect call gets a slot of its own, so that those
      // without probes are counted and named too.
      Value *Callee = Site.Call->getCalledOperand();
      Value *Target = lookUp(Slot, Callee, Site.Call, [&](ProbeBuilder &Cold) {
        return callRuntime(Cold, FOOTFALL_DISPATCH, {Slot, Callee});
      });
      Slot = ProbeBuilder(Site.Call).field(Target, abi::slotOffset(0));
    }
    ProbeBuilder Builder(Site.Call);
    Builder.increment(Slot, abi::SlotCountOffset);
    Builder.store(Slot, Cursor);
    recordCall(Site, Slot, Offset);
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
    cast<CallInst>(Copies[&Call])->setTailCallKind(CallInst::TCK_NoTail);
    if (Plan.HasTimeline)
      recordDeparture(Returns->getTerminator());
    ProbeBuilder(Returns->getTerminator()).store(CallerSlot, Cursor);

    Instruction *OldBranch = Head->getTerminator();
    ProbeBuilder Builder(OldBranch);
    Builder.CreateCondBr(
        isVisit(Builder), Returns, Jumps,
        MDBuilder(F.getContext()).createUnlikelyBranchWeights());
    OldBranch->eraseFromParent();
  }

  const FunctionPlan &Plan;
  Function &F;
  Constant *Descriptor;
  Value *Cursor;
  Type *Pointer;
  SmallPtrSet<const Instruction *, 16> Calls;
  Value *CallerSlot = nullptr;
  Value *Node = nullptr;
};

} // namespace

void insertProbes(const FunctionPlan &Plan, Constant *Descriptor) {
  ProbeInserter(Plan, Descriptor).run();
}

} // namespace footfall::pass
