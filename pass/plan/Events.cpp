// Reading the clock is most of what an event costs, and takes as long as some
// seventy instructions. So events with less work than that between them, on
// every path, share one reading:
//
//   a call, soon after a reading or the function's entry
//   a return, soon before the function's own
//   the return from a brief function, which cannot do that much work

#include "plan/Events.h"
#include "plan/CallSites.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

using abi::TooMuchWork;

int workOf(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
    bool IsCheap =
        !I.mayReadOrWriteMemory() && !I.getType()->isFPOrFPVectorTy();
    return Intrinsic->isAssumeLikeIntrinsic() ? 0 : IsCheap ? 1 : TooMuchWork;
  }
  if (isa<CallBase>(I) || I.isAtomic() || I.isIntDivRem() ||
      I.getOpcode() == Instruction::FDiv || I.getOpcode() == Instruction::FRem)
    return TooMuchWork;
  return !isa<PHINode, AllocaInst, GetElementPtrInst, CastInst,
              ExtractValueInst>(I);
}

/// The most work that each brief function does before it returns.
using BriefFunctions = DenseMap<const Value *, int>;

class PathSearch {
public:
  explicit PathSearch(const BriefFunctions &Brief) : Brief(Brief) {}

  /// The most work from \p I to a return, added to \p Work; or TooMuchWork.
  int toReturn(const Instruction *I, int Work = 0) {
    // It ends in a throw or a failed assertion, which has events of its own.
    if (isa<UnreachableInst>(I->getParent()->getTerminator()))
      return Work;
    for (; add(*I, Work); I = I->getNextNode()) {
      if (!I->isTerminator())
        continue;
      int Most = isa<ResumeInst>(I) ? TooMuchWork : Work;
      for (const BasicBlock *To : successors(I))
        if (Most != TooMuchWork && !To->isEHPad())
          Most = std::max(Most, toReturn(&To->front(), Work));
      return Most;
    }
    return TooMuchWork;
  }

  /// Whether every path back from before \p I soon meets the function's entry
  /// or one of \p Readings.
  bool isNear(const SmallPtrSetImpl<const Instruction *> &Readings,
              const BasicBlock &Block, const Instruction *I, int Work = 0) {
    for (; I; I = I->getPrevNode()) {
      if (Readings.contains(I))
        return !isBriefCall(*I) || add(*I, Work);
      if (!add(*I, Work))
        return false;
    }
    return Block.isEHPad() ||
           all_of(predecessors(&Block), [&](const BasicBlock *From) {
             return isNear(Readings, *From, From->getTerminator(), Work);
           });
  }

  bool isBriefCall(const Instruction &I) const {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && Brief.contains(Call->getCalledOperand());
  }

private:
  bool add(const Instruction &I, int &Work) {
    Work += isBriefCall(I)
                ? 1 + Brief.lookup(cast<CallBase>(I).getCalledOperand())
                : workOf(I);
    return Work < TooMuchWork && ++Steps < abi::MostSearchSteps;
  }

  const BriefFunctions &Brief;
  int Steps = 0;
};

BriefFunctions findBriefFunctions(ArrayRef<FunctionPlan> Plans) {
  BriefFunctions Leaves, None;
  for (const FunctionPlan &Plan : Plans)
    if (int Work = PathSearch(None).toReturn(&Plan.F->front().front());
        Work != TooMuchWork && !Plan.F->isInterposable())
      Leaves[Plan.F] = Work;
  return Leaves;
}

bool isSmallAndLoopFree(const Function &F, unsigned Below) {
  if (F.getInstructionCount() >= Below || F.isInterposable())
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.empty();
}

class Planner {
public:
  Planner(ArrayRef<FunctionPlan> Plans, unsigned UntimedBelow)
      : Brief(findBriefFunctions(Plans)) {
    // A function is untimed only if all that it calls is, so leaves come first.
    auto IsQuiet = [&](const CallSite &Site) {
      return isLeftOut(Site) ||
             isa<UnreachableInst>(Site.Call->getParent()->getTerminator());
    };
    for (bool Changed = UntimedBelow; std::exchange(Changed, false);)
      for (const FunctionPlan &Plan : Plans)
        if (!Untimed.contains(Plan.F) && all_of(Plan.Sites, IsQuiet) &&
            isSmallAndLoopFree(*Plan.F, UntimedBelow))
          Changed = Untimed.insert(Plan.F).second;
  }

  void run(FunctionPlan &Plan) const {
    Plan.HasTimeline = true;
    SmallPtrSet<const Instruction *, 32> Readings;
    for (const CallSite &Site : Plan.Sites)
      if (!isLeftOut(Site) && !Brief.contains(Site.Call->getCalledOperand()))
        Readings.insert(Site.Call);
    for (CallSite &Site : Plan.Sites) {
      if (isLeftOut(Site))
        continue;
      const CallBase &Call = *Site.Call;
      // A return on the way to such a call takes the call's time.
      bool IsDeadEnd = isa<UnreachableInst>(Call.getParent()->getTerminator());
      Site.Before =
          !IsDeadEnd && PathSearch(Brief).isNear(Readings, *Call.getParent(),
                                                 Call.getPrevNode())
              ? Stamp::Shared
              : Stamp::Timed;
      if (Site.Before == Stamp::Timed)
        Readings.insert(&Call);
      Site.After = stampAfter(Site);
    }
  }

private:
  bool isLeftOut(const CallSite &Site) const {
    return abi::isTrivialSite(wordFor(Site)) ||
           Untimed.contains(Site.Call->getCalledOperand());
  }

  Stamp stampAfter(const CallSite &Site) const {
    if (Site.IsTail || Site.Call->doesNotReturn())
      return Stamp::None;
    if (Site.Call->hasFnAttr(Attribute::ReturnsTwice))
      return Stamp::Landing;
    if (Brief.contains(Site.Call->getCalledOperand()))
      return Stamp::SameAsCall;
    const auto *Invoke = dyn_cast<InvokeInst>(Site.Call);
    const Instruction *Next =
        Invoke ? &Invoke->getNormalDest()->front() : Site.Call->getNextNode();
    return !isa<UnreachableInst>(Next->getParent()->getTerminator()) &&
                   PathSearch(Brief).toReturn(Next) != TooMuchWork
               ? Stamp::Shared
               : Stamp::Timed;
  }

  const BriefFunctions Brief;
  SmallPtrSet<const Value *, 32> Untimed;
};

} // namespace

void planEvents(MutableArrayRef<FunctionPlan> Plans, unsigned UntimedBelow) {
  Planner Events(Plans, UntimedBelow);
  for (FunctionPlan &Plan : Plans)
    Events.run(Plan);
}

} // namespace footfall::pass
