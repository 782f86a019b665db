// A store to the cursor is left out where the next one follows so soon that the
// work in between may as well be timed with the call before it.

#include "plan/Resumptions.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// Common code may run 6 register operations untimed, and rare code 48
/// instructions of almost any kind, on all of its paths together.
constexpr int Allowance = 48, CommonCost = 8;

class Lookahead {
public:
  Lookahead(const FunctionPlan &Plan, bool MayReturn)
      : Plan(Plan), MayReturn(MayReturn) {
    for (const CallSite &Site : Plan.Sites)
      Calls.insert(Site.Call);
  }

  bool soonStores(const Instruction *From) const {
    int Left = Allowance;
    return soonStores(From, Left);
  }

private:
  bool soonStores(const Instruction *I, int &Left) const {
    bool IsRare = Plan.Rare.contains(I->getParent());
    for (;; I = I->getNextNode()) {
      if (Calls.contains(I) || isa<UnreachableInst>(I))
        return true;
      // An unwinder without probes may call the last destructor again.
      if (isa<ResumeInst>(I) && Plan.F->hasOptNone())
        return false;
      if (isa<ReturnInst, ResumeInst>(I))
        return MayReturn;
      if (isa<PHINode>(I) || I->isDebugOrPseudoInst() ||
          I->isLifetimeStartOrEnd())
        continue;
      // Unoptimised code moves every value through its frame.
      if (Plan.F->hasOptNone() && staysInFrame(*I) && --Left >= 0)
        continue;
      Left -= IsRare ? 1 : CommonCost;
      if (Left < 0 ||
          (isa<CallBase>(I) && !(IsRare && isa<IntrinsicInst>(I))) ||
          (!IsRare && canStall(*I)))
        return false;
      if (I->isTerminator())
        return all_of(successors(I), [&](const BasicBlock *To) {
          return soonStores(&To->front(), Left);
        });
    }
  }

  static bool staysInFrame(const Instruction &I) {
    return isa<GetElementPtrInst>(I) ||
           (isa_and_nonnull<AllocaInst>(getLoadStorePointerOperand(&I)) &&
            !I.isVolatile());
  }

  static bool canStall(const Instruction &I) {
    return I.mayReadOrWriteMemory() || I.isIntDivRem() ||
           I.getType()->isFPOrFPVectorTy() ||
           (I.isTerminator() && I.getNumSuccessors() > 1);
  }

  const FunctionPlan &Plan;
  bool MayReturn;
  SmallPtrSet<const Instruction *, 16> Calls;
};

} // namespace

SetVector<Instruction *> findResumptions(const FunctionPlan &Plan) {
  SetVector<Instruction *> Places;
  for (const CallSite &Site : Plan.Sites) {
    if (Site.Call->isTerminator())
      for (BasicBlock *Next : successors(Site.Call))
        Places.insert(&*Next->getFirstInsertionPt());
    else if (!Site.IsTail)
      Places.insert(Site.Call->getNextNode());
  }
  Lookahead Paths(Plan, /*MayReturn=*/true);
  Places.remove_if([&](const Instruction *I) { return Paths.soonStores(I); });
  return Places;
}

bool callsAtOnce(const FunctionPlan &Plan, const Instruction *From) {
  return Lookahead(Plan, /*MayReturn=*/false).soonStores(From);
}

} // namespace footfall::pass
