// Callers with probes count their calls, and the runtime counts any other
// entry, since the function then misses its node. That fails only if it is
// entered unseen while the cursor is at its own slot. A function to which that
// can happen also counts for itself.

#include "Entries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace footfall::pass {
namespace {

bool couldHandleSignal(const Function &F) {
  return F.arg_empty() ||
         (F.arg_size() <= 3 && F.getArg(0)->getType()->isIntegerTy());
}

/// By its name, so even if it is static. Its own helpers are like __divti3.
bool codeGeneratorMayCall(const Function &F,
                          const TargetLibraryInfoImpl &Library) {
  StringRef Name = F.getName();
  LibFunc Which{};
  return Library.getLibFunc(Name, Which) ||
         (Name.starts_with("__") && isDigit(Name.back()));
}

bool canBeEnteredUnseen(const Function &F) {
  // A stand-in with its name, in another library, may call it any number of
  // times.
  bool CanBeReplaced = !F.isDSOLocal();
  return couldHandleSignal(F) || CanBeReplaced || F.hasOptNone();
}

} // namespace

void planEntries(const Module &M, MutableArrayRef<FunctionPlan> Plans) {
  TargetLibraryInfoImpl Library((Triple(M.getTargetTriple())));
  SmallPtrSet<const Value *, 32> Probed;
  for (const FunctionPlan &Plan : Plans)
    for (const CallSite &Site : Plan.Sites)
      Probed.insert(Site.Call);
  for (FunctionPlan &Plan : Plans) {
    bool IsLibrary = codeGeneratorMayCall(*Plan.F, Library);
    Plan.IsPublic = IsLibrary || !Plan.F->hasLocalLinkage() ||
                    !all_of(Plan.F->uses(), [&](Use &U) {
                      return isa<BlockAddress>(U.getUser()) ||
                             (Probed.contains(U.getUser()) &&
                              cast<CallBase>(U.getUser())->isCallee(&U));
                    });
    Plan.CountsEntries =
        IsLibrary || (Plan.IsPublic && canBeEnteredUnseen(*Plan.F));
  }
}

} // namespace footfall::pass
