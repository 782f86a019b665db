// Measures work in LLVM's IR, for instrument/TimelineRules.h.

#include "plan/Events.h"
#include "instrument/TimelineRules.h"
#include "plan/CallSites.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

using abi::TooMuchWork;
using instrument::BriefFunctions;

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

bool endsInUnreachable(const Instruction &I) {
  return isa<UnreachableInst>(I.getParent()->getTerminator());
}

class PathSearch {
public:
  explicit PathSearch(const BriefFunctions &Brief) : Brief(Brief) {}

  /// The most work from \p I to a return, added to \p Work; or TooMuchWork.
  int toReturn(const Instruction *I, int Work = 0) {
    // It ends in a throw or a failed assertion, which has events of its own.
    if (endsInUnreachable(*I))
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
  bool isNear(const DenseSet<const Instruction *> &Readings,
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

class Code {
public:
  using Place = const Instruction *;

  Code(const FunctionPlan &Plan, const BriefFunctions &Brief)
      : F(*Plan.F), Brief(Brief) {}

  static Place placeOf(const CallSite &S) { return S.Call; }
  static const void *calleeOf(const CallSite &S) {
    return S.Call->getCalledOperand();
  }
  static uint32_t wordOf(const CallSite &S) { return wordFor(S); }
  static bool isDeadEnd(const CallSite &S) {
    return endsInUnreachable(*S.Call);
  }
  static bool doesNotReturn(const CallSite &S) {
    return S.Call->doesNotReturn();
  }
  static bool returnsTwice(const CallSite &S) {
    return S.Call->hasFnAttr(Attribute::ReturnsTwice);
  }

  bool isSmallAndLoopFree(unsigned Below) const {
    if (F.getInstructionCount() >= Below || F.isInterposable())
      return false;
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(F, BackEdges);
    return BackEdges.empty();
  }

  int mostWork() const {
    return F.isInterposable() ? TooMuchWork
                              : PathSearch(Brief).toReturn(&F.front().front());
  }

  bool isNear(const CallSite &S, const DenseSet<Place> &Readings) const {
    return PathSearch(Brief).isNear(Readings, *S.Call->getParent(),
                                    S.Call->getPrevNode());
  }

  bool returnsSoonAfter(const CallSite &S) const {
    const auto *Invoke = dyn_cast<InvokeInst>(S.Call);
    const Instruction *Next =
        Invoke ? &Invoke->getNormalDest()->front() : S.Call->getNextNode();
    return !endsInUnreachable(*Next) &&
           PathSearch(Brief).toReturn(Next) != TooMuchWork;
  }

private:
  const Function &F;
  const BriefFunctions &Brief;
};

} // namespace

void planEvents(MutableArrayRef<FunctionPlan> Plans, unsigned UntimedBelow) {
  instrument::planTimeline<Code>(Plans, UntimedBelow);
}

} // namespace footfall::pass
