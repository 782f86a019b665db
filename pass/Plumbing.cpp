// Clang puts a landing pad on the function's closing brace. It puts the test of
// an exception's type, the code that passes an exception on, and the jump at
// the normal end of a try block on a catch line. Counted there, they would show
// a handler running when it did not, and a function returning when it threw.

#include "Plumbing.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace footfall::pass {
namespace {

bool startsHandler(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledOperand()->getName() == "__cxa_begin_catch";
}

bool isExceptionInstruction(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return isa<LandingPadInst, ResumeInst>(I) ||
         (Intrinsic && Intrinsic->getIntrinsicID() == Intrinsic::eh_typeid_for);
}

bool isPlainJump(const Instruction &I) {
  const auto *Branch = dyn_cast<BranchInst>(&I);
  return Branch && Branch->isUnconditional();
}

const Instruction *handlerStartIn(const BasicBlock &Block) {
  auto It = find_if(Block, startsHandler);
  return It == Block.end() ? nullptr : &*It;
}

/// A handler's first instructions take the location of whatever clang emitted
/// before them. For an only handler, that is the end of its try block, which is
/// right. Where there are several, it is the line of another handler.
void addMisplacedStarts(const Function &F, DenseSet<const Instruction *> &Out) {
  SmallPtrSet<const DILocation *, 4> Misplaced;
  for (const BasicBlock &Block : F) {
    const auto *Test = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Test || !Test->isConditional() ||
        none_of(Block, isExceptionInstruction))
      continue;
    const Instruction *Start = handlerStartIn(*Test->getSuccessor(0));
    if (Start && Start->getDebugLoc() != Test->getDebugLoc())
      Misplaced.insert({Start->getDebugLoc().get(), Test->getDebugLoc().get()});
  }
  for (const BasicBlock &Block : F)
    if (const Instruction *Start = handlerStartIn(Block);
        Start && Misplaced.contains(Start->getDebugLoc().get()))
      for (const Instruction &I : Block)
        if (I.getDebugLoc() == Start->getDebugLoc())
          Out.insert(&I);
}

} // namespace

DenseSet<const Instruction *> findPlumbing(const Function &F) {
  DenseSet<const Instruction *> Plumbing;
  if (!F.hasPersonalityFn())
    return Plumbing;

  auto LineOf = [](const Instruction &I) {
    const DILocation *Where = I.getDebugLoc().get();
    return std::tuple(Where->getFile(), Where->getLine(),
                      Where->getInlinedAt());
  };
  DenseSet<decltype(LineOf(F.front().front()))> CatchLines;
  for (const Instruction &I : instructions(F))
    if (startsHandler(I) && I.getDebugLoc())
      CatchLines.insert(LineOf(I));

  for (const BasicBlock &Block : F) {
    // A destructor that runs on the way out is the programmer's.
    SmallPtrSet<const DILocation *, 2> Places;
    for (const Instruction &I : Block)
      if (isExceptionInstruction(I))
        Places.insert(I.getDebugLoc().get());
    for (const Instruction &I : Block)
      if (I.getDebugLoc() &&
          (isExceptionInstruction(I) ||
           (!isa<CallBase>(I) && Places.contains(I.getDebugLoc().get())) ||
           (isPlainJump(I) && CatchLines.contains(LineOf(I)))))
        Plumbing.insert(&I);
  }
  addMisplacedStarts(F, Plumbing);
  return Plumbing;
}

} // namespace footfall::pass
