// Callers with probes count their calls, and the runtime counts any other
// entry, since the function then misses its node. That fails only if it is
// entered unseen while the cursor is at its own slot: by a stand-in with its
// name, or from a signal handler without probes. A function also counts for
// itself if the unit has any sign that this can happen.

#include "Entries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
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

/// Even if its own library calls it directly, others may call a stand-in.
bool canBeReplaced(const Function &F) {
  return !F.isDSOLocal() || (mayBeInLibrary(*F.getParent()) &&
                             !F.hasLocalLinkage() && !F.hasHiddenVisibility());
}

/// Assembly can name a function without being one of its users.
StringSet<> wordsOfAssembly(const Module &M) {
  StringSet<> Words;
  auto Add = [&](StringRef Text) {
    SmallVector<StringRef> Found;
    SplitString(Text, Found, " \t\r\n,;:=+-*@()[]{}|$\"");
    for (StringRef Word : Found)
      Words.insert(Word);
  };
  Add(M.getModuleInlineAsm());
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->isInlineAsm())
        Add(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
  return Words;
}

} // namespace

void planEntries(const Module &M, MutableArrayRef<FunctionPlan> Plans,
                 const Options &Opts) {
  TargetLibraryInfoImpl Library((Triple(M.getTargetTriple())));
  StringSet<> Assembly = wordsOfAssembly(M);
  SmallPtrSet<const Value *, 32> Probed;
  for (const FunctionPlan &Plan : Plans)
    for (const CallSite &Site : Plan.Sites)
      Probed.insert(Site.Call);
  auto IsSeen = [&](const Use &U) {
    return isa<BlockAddress>(U.getUser()) ||
           (Probed.contains(U.getUser()) &&
            cast<CallBase>(U.getUser())->isCallee(&U));
  };
  // Other units then have functions without probes too.
  bool IsSelective = !Opts.Include.empty() || !Opts.Exclude.empty();
  for (FunctionPlan &Plan : Plans) {
    const Function &F = *Plan.F;
    bool HasUnseenCaller =
        !all_of(F.uses(), IsSeen) || codeGeneratorMayCall(F, Library) ||
        Assembly.contains(GlobalValue::dropLLVMManglingEscape(F.getName()));
    Plan.IsPublic = HasUnseenCaller || !F.hasLocalLinkage();
    Plan.CountsEntries =
        Plan.IsPublic && (HasUnseenCaller || IsSelective || F.hasOptNone() ||
                          couldHandleSignal(F) || canBeReplaced(F));
  }
}

} // namespace footfall::pass
