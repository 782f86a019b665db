// Reading the clock is most of what an event costs, and takes as long as some
// thirty instructions. So two events with less than that between them, on every
// path, share one reading: a call soon after the function's entry or another
// call's return, and a return soon before the function's own.

#include "Events.h"
#include "CallSites.h"

#include "footfall/TimelineABI.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// On one path, and on all paths together.
constexpr int MostSharedWork = 24, MostSteps = 256;
constexpr int TooMuch = MostSharedWork + 1;

int workOf(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return Intrinsic->isAssumeLikeIntrinsic() ? 0
           : I.mayReadOrWriteMemory() || I.getType()->isFPOrFPVectorTy()
               ? TooMuch
               : 1;
  if (isa<CallBase>(I) || I.isAtomic() || I.isIntDivRem() ||
      I.getOpcode() == Instruction::FDiv || I.getOpcode() == Instruction::FRem)
    return TooMuch;
  return !isa<PHINode, AllocaInst, GetElementPtrInst, CastInst,
              ExtractValueInst>(I);
}

class Nearness {
public:
  explicit Nearness(const FunctionPlan &Plan) {
    for (const CallSite &Site : Plan.Sites)
      Sites[Site.Call] = &Site;
  }

  bool followsEvent(const Instruction &I) {
    Steps = 0;
    return goBack(*I.getParent(), I.getPrevNode(), 0);
  }

  bool precedesReturn(const CallBase &Call) {
    Steps = 0;
    const auto *Invoke = dyn_cast<InvokeInst>(&Call);
    return goOn(Invoke ? &Invoke->getNormalDest()->front() : Call.getNextNode(),
                0);
  }

private:
  bool isTooFar(const Instruction &I, int &Work) {
    Work += Sites.contains(&I) ? TooMuch : workOf(I);
    return Work > MostSharedWork || ++Steps > MostSteps;
  }

  bool goBack(const BasicBlock &Block, const Instruction *I, int Work) {
    for (; I; I = I->getPrevNode()) {
      if (const CallSite *Site = Sites.lookup(I);
          Site && Site->Before != Stamp::None)
        return true;
      if (isTooFar(*I, Work))
        return false;
    }
    return all_of(predecessors(&Block), [&](const BasicBlock *From) {
      return goBack(*From, From->getTerminator(), Work);
    });
  }

  bool goOn(const Instruction *I, int Work) {
    for (; !isTooFar(*I, Work); I = I->getNextNode())
      if (I->isTerminator())
        return (isa<ReturnInst>(I) || I->getNumSuccessors()) &&
               all_of(successors(I), [&](const BasicBlock *To) {
                 return goOn(&To->front(), Work);
               });
    return false;
  }

  DenseMap<const Instruction *, const CallSite *> Sites;
  int Steps = 0;
};

bool isSmallAndLoopFree(const Function &F, unsigned Below) {
  if (F.getInstructionCount() >= Below || F.isInterposable())
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.empty();
}

} // namespace

void planEvents(MutableArrayRef<FunctionPlan> Plans, unsigned UntimedBelow) {
  // A function is untimed only if all that it calls is, so leaves come first.
  SmallPtrSet<const Value *, 32> Untimed;
  auto IsLeftOut = [&](const CallSite &Site) {
    return abi::isTrivialSite(wordFor(Site)) ||
           Untimed.contains(Site.Call->getCalledOperand());
  };
  for (bool Changed = UntimedBelow; std::exchange(Changed, false);)
    for (const FunctionPlan &Plan : Plans)
      if (!Untimed.contains(Plan.F) && all_of(Plan.Sites, IsLeftOut) &&
          isSmallAndLoopFree(*Plan.F, UntimedBelow))
        Changed = Untimed.insert(Plan.F).second;

  for (FunctionPlan &Plan : Plans) {
    Plan.HasTimeline = true;
    for (CallSite &Site : Plan.Sites)
      if (!IsLeftOut(Site))
        Site.Before = Site.After = Stamp::Timed;
    Nearness Near(Plan);
    for (CallSite &Site : Plan.Sites) {
      if (Site.Before != Stamp::None && Near.followsEvent(*Site.Call))
        Site.Before = Stamp::Shared;
      if (Site.IsTail || Site.Call->doesNotReturn())
        Site.After = Stamp::None;
      else if (Site.After != Stamp::None && Near.precedesReturn(*Site.Call))
        Site.After = Stamp::Shared;
    }
  }
}

} // namespace footfall::pass
