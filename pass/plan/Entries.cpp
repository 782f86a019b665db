// A function is private only if every call to it is in this unit and has
// probes. Its callers then count for it. A public one counts for itself: the
// linker, the loader or a signal handler can enter it unseen while the cursor
// is at a slot with its name, or can send that slot's call somewhere else.

#include "plan/Entries.h"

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

/// By its name, so even if it is static. Its own helpers are like __divti3.
bool codeGeneratorMayCall(const Function &F,
                          const TargetLibraryInfoImpl &Library) {
  StringRef Name = F.getName();
  LibFunc Which{};
  return Library.getLibFunc(Name, Which) ||
         (Name.starts_with("__") && isDigit(Name.back()));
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

void planEntries(const Module &M, MutableArrayRef<FunctionPlan> Plans) {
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
  for (FunctionPlan &Plan : Plans) {
    const Function &F = *Plan.F;
    bool HasUnseenCaller =
        !all_of(F.uses(), IsSeen) || codeGeneratorMayCall(F, Library) ||
        Assembly.contains(GlobalValue::dropLLVMManglingEscape(F.getName()));
    Plan.IsPublic = HasUnseenCaller || !F.hasLocalLinkage();
  }
}

} // namespace footfall::pass
