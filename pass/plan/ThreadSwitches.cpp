// Any call may switch stacks, unless all the code that it can reach is known.
// Allocators count as known, since they keep caches for each thread, and so
// cannot go on in another.

#include "plan/ThreadSwitches.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace footfall::pass {
namespace {

bool isSteadyElsewhere(const Function &F, const TargetLibraryInfo &Library) {
  static constexpr StringLiteral Allocators[] = {"_Znw", "_Zna", "_Zdl",
                                                 "_Zda"};
  if (F.onlyReadsMemory() || F.hasFnAttribute(Attribute::AllocKind) ||
      any_of(Allocators,
             [&](StringRef P) { return F.getName().starts_with(P); }))
    return true;
  LibFunc Which{};
  return Library.getLibFunc(F, Which) &&
         (F.onlyAccessesArgMemory() || F.onlyWritesMemory());
}

/// The blocks from which a return can be reached.
BlockSet findReturning(const Module &M) {
  df_iterator_default_set<const BasicBlock *> Found;
  for (const Function &F : M)
    for (const BasicBlock &Last : F)
      if (isa<ReturnInst>(Last.getTerminator()))
        for ([[maybe_unused]] auto *Block :
             inverse_depth_first_ext(&Last, Found))
          continue;
  return Found;
}

} // namespace

ThreadSwitches::ThreadSwitches(const Module &M) : Returning(findReturning(M)) {
  TargetLibraryInfoImpl Known((Triple(M.getTargetTriple())));
  TargetLibraryInfo Library(Known);
  for (const Function &F : M)
    if (F.isDeclaration() ? isSteadyElsewhere(F, Library) : !F.isInterposable())
      Steady.insert(&F);
  SmallVector<const Function *> Waiting;
  auto Drop = [&](const Instruction &I) {
    if (maySwitch(I) && canReturn(*I.getParent()) &&
        Steady.erase(I.getFunction()))
      Waiting.push_back(I.getFunction());
  };
  for (const Function &F : M)
    for_each(instructions(F), Drop);
  while (!Waiting.empty())
    for (const User *U : Waiting.pop_back_val()->users())
      if (const auto *I = dyn_cast<Instruction>(U))
        Drop(*I);
}

bool ThreadSwitches::maySwitch(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  // An exception's way to its handler leads through destructors.
  return I.isEHPad() || (Call && !isa<IntrinsicInst>(Call) &&
                         !Steady.contains(Call->getCalledOperand()));
}

SmallPtrSet<const Instruction *, 16>
ThreadSwitches::callsAfterOne(const Function &F) const {
  SmallPtrSet<const Instruction *, 16> Found;
  BlockSet Reached;
  SmallVector<const BasicBlock *> Waiting;
  auto Scan = [&](const BasicBlock &Block, bool HasSwitched) {
    for (const Instruction &I : Block) {
      if (HasSwitched && isa<CallBase>(I))
        Found.insert(&I);
      HasSwitched |= maySwitch(I);
    }
    if (HasSwitched)
      for (const BasicBlock *Next : successors(&Block))
        if (Reached.insert(Next).second)
          Waiting.push_back(Next);
  };
  for (const BasicBlock &Block : F)
    Scan(Block, false);
  while (!Waiting.empty())
    Scan(*Waiting.pop_back_val(), true);
  return Found;
}

} // namespace footfall::pass
