// Finds the places for a function's probes, and splits off their slow paths.

#include "probes/Lookups.h"

#include "instrument/compat/LLVMVersions.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace footfall::pass {

Opening::Opening(Function &F, bool PassesArguments)
    // Otherwise a breakpoint on the function would show its arguments unset.
    : MarksPrologue(compat::PrologueEndsAtFirstBranch && F.hasOptNone() &&
                    F.getSubprogram()) {
  // A fixed-size alloca that left the entry block would become a dynamic one.
  for (Instruction &I : make_early_inc_range(F.getEntryBlock())) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    if (!Alloca || !Alloca->isStaticAlloca())
      Start = Start ? Start : &I;
    else if (Start)
      Alloca->moveBefore(*Start->getParent(), Start->getIterator());
  }
  while ((MarksPrologue || PassesArguments) && !Start->getDebugLoc() &&
         !Start->isTerminator() && !isa<CallBase>(Start))
    Start = Start->getNextNode();
}

void Opening::markPrologue() const {
  if (MarksPrologue)
    Start->getFunction()->getEntryBlock().getTerminator()->setDebugLoc(
        Start->getDebugLoc());
}

static bool isAssembly(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->isInlineAsm() &&
         !Call->hasMetadata(LLVMContext::MD_nosanitize);
}

Instruction *firstNeed(const FunctionPlan &Plan, Instruction *Start,
                       ArrayRef<Instruction *> OtherUses) {
  Function &F = *Plan.F;
  DominatorTree Tree(F);
  Instruction *First = nullptr;
  auto Need = [&](Instruction *I) {
    First = First ? Tree.findNearestCommonDominator(First, I) : I;
  };
  for_each(OtherUses, Need);
  for (const CallSite &Site : Plan.Sites)
    Need(Site.Call);
  if (!Tree.isReachableFromEntry(First->getParent()) ||
      F.callsFunctionThatReturnsTwice() || F.hasPersonalityFn() ||
      any_of(instructions(F), isAssembly))
    return Start;
  LoopInfo Loops(Tree);
  while (const Loop *Around = Loops.getLoopFor(First->getParent()))
    First = Tree[Around->getHeader()]->getIDom()->getBlock()->getTerminator();
  return First->getParent()->isEntryBlock()
             ? Start
             : &*First->getParent()->getFirstInsertionPt();
}

SmallVector<Instruction *> findReturns(const FunctionPlan &Plan) {
  BlockSet EndInTailCall;
  for (const CallSite &Site : Plan.Sites)
    if (Site.IsTail)
      EndInTailCall.insert(Site.Call->getParent());
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : *Plan.F)
    if (isa<ReturnInst>(Block.getTerminator()) &&
        !EndInTailCall.contains(&Block))
      Returns.push_back(Block.getTerminator());
  return Returns;
}

MDNode *unlikely(LLVMContext &Context) {
  return MDBuilder(Context).createBranchWeights(1, (1 << 20) - 1);
}

Instruction *addColdPath(Value *Condition, Instruction *Before) {
  Instruction *End = SplitBlockAndInsertIfThen(
      Condition, Before, /*Unreachable=*/false, unlikely(Before->getContext()));
  End->setDebugLoc({});
  cast<Instruction>(Condition)->getParent()->getTerminator()->setDebugLoc({});
  return End;
}

PHINode *unless(Value *IsWrong, Value *Guess, Instruction *Before,
                SlowPath Miss) {
  BasicBlock *HotBlock = Before->getParent();
  ProbeBuilder Cold(addColdPath(IsWrong, Before));
  Value *Found = Miss(Cold);
  PHINode *Result = PHINode::Create(Guess->getType(), 2);
  Result->insertInto(Before->getParent(), Before->getParent()->begin());
  Result->addIncoming(Guess, HotBlock);
  Result->addIncoming(Found, Cold.GetInsertBlock());
  return Result;
}

PHINode *checkNode(Value *Place, Value *Key, Instruction *Before,
                   SlowPath Miss) {
  ProbeBuilder Hot(Before);
  Value *Guess = Hot.field(Place, -abi::NodeKeyOffset);
  return unless(Hot.CreateICmpNE(Hot.peek(Hot.getPtrTy(), Place, 0), Key),
                Guess, Before, Miss);
}

Value *findTargetSlot(const CallSite &Site, Value *Node, int32_t Offset) {
  CallBase &Call = *Site.Call;
  ProbeBuilder Hot(&Call);
  Value *Callee = Call.getCalledOperand();
  Value *Place = Hot.follow(Hot.field(Node, Offset));
  // Elsewhere most calls have one target, and the runtime looks for the rest.
  if (Site.IsInLoop)
    Place = Hot.lookUpTarget(Place, Callee);
  Value *Target = checkNode(Place, Callee, &Call, [&](ProbeBuilder &Cold) {
    return Cold.callRuntime(FOOTFALL_DISPATCH,
                            {Cold.address(Node, Offset), Callee});
  });
  return ProbeBuilder(&Call).field(Target, abi::slotOffset(0));
}

} // namespace footfall::pass
