// Clang gives the code that joins statements together whatever location is at
// hand. Counted on those lines, it would show a handler running when it did
// not, a function returning when it threw, and a loop's body running once too
// often.

#include "plan/Plumbing.h"

#include "llvm/IR/CFG.h"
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

using Line = std::tuple<const DIFile *, unsigned, const DILocation *>;

Line lineOf(const Instruction &I) {
  const DILocation *Where = I.getDebugLoc().get();
  return {Where->getFile(), Where->getLine(), Where->getInlinedAt()};
}

/// The jump at the end of a statement is on its last line. That may be the line
/// of "} else if", of "} catch", or of a loop's body without braces, so a jump
/// does not count on a line that has other code. The exception is the "return"
/// or "break" on the last line of a long condition.
void addJumps(const Function &F, DenseSet<const Instruction *> &Out) {
  DenseSet<Line> LinesWithCode;
  for (const Instruction &I : instructions(F))
    if (I.getDebugLoc() && !isPlainJump(I))
      LinesWithCode.insert(lineOf(I));
  for (const BasicBlock &Block : F) {
    const Instruction &Jump = *Block.getTerminator();
    if (!isPlainJump(Jump) || !Jump.getDebugLoc() ||
        !LinesWithCode.contains(lineOf(Jump)))
      continue;
    const BasicBlock *Before = Block.getPrevNode();
    auto IsOnLine = [&](const Instruction &I) {
      return I.getDebugLoc() && lineOf(I) == lineOf(Jump) && !Out.contains(&I);
    };
    if (!Before || Before->getUniqueSuccessor() ||
        !is_contained(successors(Before), &Block) || none_of(*Before, IsOnLine))
      Out.insert(&Jump);
  }
}

/// In a condition of several lines, a test's branch may be on an earlier line
/// than the test, which would seem to be entered again.
void addBranches(const Function &F, DenseSet<const Instruction *> &Out) {
  for (const BasicBlock &Block : F) {
    const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    const auto *Test = Branch && Branch->isConditional()
                           ? dyn_cast<CmpInst>(Branch->getCondition())
                           : nullptr;
    if (Test && Test->getParent() == &Block && Test->getDebugLoc() &&
        Branch->getDebugLoc() &&
        Branch->getDebugLoc().getLine() < Test->getDebugLoc().getLine())
      Out.insert(Branch);
  }
}

/// A landing pad is on the function's closing brace. The test of an exception's
/// type, and the code that passes it on, are on a catch line.
void addExceptionCode(const Function &F, DenseSet<const Instruction *> &Out) {
  for (const BasicBlock &Block : F) {
    // A destructor that runs on the way out is the programmer's.
    SmallPtrSet<const DILocation *, 2> Places;
    for (const Instruction &I : Block)
      if (isExceptionInstruction(I))
        Places.insert(I.getDebugLoc().get());
    for (const Instruction &I : Block)
      if (I.getDebugLoc() &&
          (isExceptionInstruction(I) ||
           (!isa<CallBase>(I) && Places.contains(I.getDebugLoc().get()))))
        Out.insert(&I);
  }
}

} // namespace

DenseSet<const Instruction *> findPlumbing(const Function &F) {
  DenseSet<const Instruction *> Plumbing;
  if (F.hasOptNone())
    addBranches(F, Plumbing);
  addJumps(F, Plumbing);
  if (F.hasPersonalityFn()) {
    addExceptionCode(F, Plumbing);
    addMisplacedStarts(F, Plumbing);
  }
  return Plumbing;
}

} // namespace footfall::pass
