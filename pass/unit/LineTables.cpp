// A probe has line zero, so that a debugger does not stop on it, and a column
// that no source has. It has the scope of the code after it, so that it leaves
// no hole in an inlined function.

#include "unit/LineTables.h"

#include "instrument/metadata/UnitInfo.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace footfall::pass {

void keepLocations(Module &M) {
  if (!M.debug_compile_units().empty())
    return;
  DebugInfoFinder Found;
  Found.processModule(M);
  // A unit's kind cannot be changed.
  DenseMap<DICompileUnit *, DICompileUnit *> Replacements;
  for (DISubprogram *Function : Found.subprograms()) {
    DICompileUnit *Old = Function->getUnit();
    if (!Old)
      continue;
    DICompileUnit *&New = Replacements[Old];
    if (!New)
      New = DIBuilder(M).createCompileUnit(
          Old->getSourceLanguage(), Old->getFile(), Old->getProducer(),
          Old->isOptimized(), /*Flags=*/"", /*RV=*/0, /*SplitName=*/"",
          DICompileUnit::LineTablesOnly, /*DWOId=*/0,
          /*SplitDebugInlining=*/false,
          Old->getDebugInfoForProfiling() || isForLinkTime(M),
          DICompileUnit::DebugNameTableKind::None);
    Function->replaceUnit(New);
  }
}

static bool isInlinedAtLineOf(const DILocation *Inner,
                              const DILocation &Outer) {
  while ((Inner = Inner->getInlinedAt()))
    if (Inner->getLine() == Outer.getLine() &&
        Inner->getInlinedAt() == Outer.getInlinedAt() &&
        Inner->getFile() == Outer.getFile())
      return true;
  return false;
}

void keepInlinedLoads(Function &F) {
  for (Instruction &I : instructions(F)) {
    const DILocation *Where = I.getDebugLoc().get();
    if (!isa<LoadInst>(I) || !Where || !Where->getLine() || !I.hasOneUse())
      continue;
    Instruction &Use = *I.user_back();
    if (isa<BinaryOperator, CmpInst>(Use) && Use.getParent() == I.getParent() &&
        Use.getDebugLoc() && isInlinedAtLineOf(Where, *Use.getDebugLoc()))
      Use.setDebugLoc(Where);
  }
}

void markCallsForLinkTime(Module &M, ArrayRef<FunctionPlan> Plans) {
  M.appendModuleInlineAsm((".pushsection " + metadata::LinkTimeSection +
                           ",\"\",@progbits\n.byte 0\n.popsection")
                              .str());
  for (const FunctionPlan &Plan : Plans) {
    // Line tables alone have no symbols.
    if (DISubprogram *Source = Plan.F->getSubprogram();
        Source && Source->getLinkageName().empty() &&
        Source->getName() != Plan.F->getName())
      Source->replaceLinkageName(
          MDString::get(M.getContext(), Plan.F->getName()));
    for (const CallSite &Site : Plan.Sites)
      if (const DILocation *Where = Site.Call->getDebugLoc().get())
        Site.Call->setDebugLoc(
            Where->cloneWithDiscriminator(metadata::ProbedCall));
  }
}

ProbeMarker::ProbeMarker(Function &F) : F(F) {
  for (const Instruction &I : instructions(F))
    if (!I.getDebugLoc())
      Unlocated.insert(&I);
}

static bool isProbe(const Instruction &I) {
  const DebugLoc &Where = I.getDebugLoc();
  return Where && !Where.getLine() && Where.getCol() == metadata::ProbeColumn;
}

/// The back end starts no row for code that has no line, so after a probe that
/// would be taken for the probe's. It gets the line of the code after it.
static void locateCodeAfterProbes(BasicBlock &Block) {
  SmallVector<Instruction *> Waiting;
  bool FollowsProbe = false;
  for (Instruction &I : Block) {
    if (isa<AllocaInst, PHINode, DbgInfoIntrinsic>(I))
      continue;
    if (isProbe(I)) {
      FollowsProbe = true;
    } else if (const DebugLoc &Where = I.getDebugLoc();
               Where && Where.getLine()) {
      while (!Waiting.empty())
        Waiting.pop_back_val()->setDebugLoc(Where);
    } else if (FollowsProbe && !isa<CallBase>(I)) {
      Waiting.push_back(&I);
    }
  }
}

ProbeMarker::~ProbeMarker() {
  if (!F.getSubprogram())
    return;
  for (BasicBlock &Block : F) {
    const DILocation *Next = nullptr;
    for (Instruction &I : reverse(Block))
      if (I.getDebugLoc())
        Next = Block.isEntryBlock() ? nullptr : I.getDebugLoc().get();
      else if (!Unlocated.contains(&I) && !isa<AllocaInst, PHINode>(I))
        I.setDebugLoc(
            DILocation::get(F.getContext(), 0, metadata::ProbeColumn,
                            Next ? Next->getScope() : F.getSubprogram(),
                            Next ? Next->getInlinedAt() : nullptr));
    // Without optimisation, such code is the prologue, which debuggers pass.
    if (!F.hasOptNone())
      locateCodeAfterProbes(Block);
  }
}

} // namespace footfall::pass
