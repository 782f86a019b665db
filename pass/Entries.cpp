// Callers with probes count their calls, and the runtime counts any other
// entry, since the function then misses its node. That fails only if it is
// entered unseen while the cursor is at its own slot. A function to which that
// can happen also counts for itself.

#include "Entries.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace footfall::pass {
namespace {

bool couldHandleSignal(const Function &F) {
  return F.arg_empty() ||
         (F.arg_size() <= 3 && F.getArg(0)->getType()->isIntegerTy());
}

bool canBeEnteredUnseen(const Function &F) {
  StringRef Name = F.getName();
  // A stand-in with its name, in another library, may call it any number of
  // times.
  bool CanBeReplaced = !F.isDSOLocal();
  bool CodeGeneratorCalls = Name.starts_with("mem") || Name.starts_with("__");
  return couldHandleSignal(F) || CanBeReplaced || CodeGeneratorCalls ||
         F.hasOptNone();
}

} // namespace

void planEntries(MutableArrayRef<FunctionPlan> Plans) {
  SmallPtrSet<const Value *, 32> Probed;
  for (const FunctionPlan &Plan : Plans)
    for (const CallSite &Site : Plan.Sites)
      Probed.insert(Site.Call);
  for (FunctionPlan &Plan : Plans) {
    Plan.IsPublic =
        !Plan.F->hasLocalLinkage() || !all_of(Plan.F->uses(), [&](Use &U) {
          return isa<BlockAddress>(U.getUser()) ||
                 (Probed.contains(U.getUser()) &&
                  cast<CallBase>(U.getUser())->isCallee(&U));
        });
    Plan.CountsEntries = Plan.IsPublic && canBeEnteredUnseen(*Plan.F);
  }
}

} // namespace footfall::pass
