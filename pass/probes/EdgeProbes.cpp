// An edge's counter lives in the function's node, so each calling context has
// its own line counts and cycles.

#include "probes/EdgeProbes.h"
#include "plan/Notifications.h"
#include "x86_64/ProbeBuilder.h"

#include "footfall/abi/ProbeABI.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using footfall::instrument::LibraryWork;

namespace footfall::pass {
namespace {

Instruction *placeOn(const FlowEdge &Edge) {
  if (Edge.Kind == file::EdgeKind::Code)
    return Edge.Last;
  Instruction *Jump = Edge.FromBlock->getTerminator();
  if (Edge.FromBlock->getUniqueSuccessor())
    return Jump;
  if (Edge.ToBlock->getUniquePredecessor())
    return &*Edge.ToBlock->getFirstInsertionPt();
  return SplitKnownCriticalEdge(
             Jump, GetSuccessorNumber(Edge.FromBlock, Edge.ToBlock),
             CriticalEdgeSplittingOptions().setMergeIdenticalEdges())
      ->getTerminator();
}

Value *durationAt(Value *Timespec, ProbeBuilder &Builder) {
  auto Field = [&](int32_t Offset, uint64_t Mask) {
    return Builder.CreateAnd(
        Builder.peek(Builder.getInt64Ty(), Timespec, Offset), Mask);
  };
  return Builder.CreateAdd(
      Builder.CreateMul(Field(0, UINT16_MAX), Builder.getInt64(std::nano::den)),
      Field(sizeof(int64_t), INT32_MAX));
}

Value *askRuntime(CallBase &Call, const LibraryWork &Work,
                  ProbeBuilder &Builder) {
  Type *Word = Builder.getInt64Ty();
  // An int in its place may be half of a pointer.
  auto AsWord = [&](Value *Given) -> Value * {
    return Given->getType()->isPointerTy() || Given->getType() == Word
               ? Builder.CreateBitOrPointerCast(Given, Word)
               : Builder.getInt64(0);
  };
  auto Argument = [&](unsigned I) {
    return AsWord(Call.getArgOperand(std::min<unsigned>(I, Work.Number)));
  };
  FunctionCallee Runtime = Call.getModule()->getOrInsertFunction(
      FOOTFALL_SCANNED, Word, Word, Word, Word, Word, Word,
      Builder.getInt32Ty());
  auto *Declared = cast<Function>(Runtime.getCallee());
  Declared->setDoesNotThrow();
  Declared->addFnAttr(Attribute::NonLazyBind);
  return Builder.CreateCall(
      Runtime, {Argument(0), Argument(1), Argument(2), Argument(Work.Number),
                AsWord(&Call), Builder.getInt32(to_underlying(Work.Scan))});
}

Value *amountAfter(CallBase &Call, const LibraryWork &Work,
                   ProbeBuilder &Builder) {
  if (Work.Amount == LibraryWork::Scanned)
    return askRuntime(Call, Work, Builder);
  if (!Call.getType()->isIntegerTy(Work.mask() ? 32 : 64))
    return nullptr;
  Value *More = Builder.CreateAdd(
      Builder.CreateZExt(&Call, Builder.getInt64Ty()), Builder.getInt64(1));
  return Work.mask() ? Builder.CreateAnd(More, Work.mask()) : More;
}

/// Null if there is none, or a function of that name is declared in some other
/// way.
Value *amountBefore(CallBase &Call, const LibraryWork &Work,
                    ProbeBuilder &Builder) {
  Type *Word = Builder.getInt64Ty();
  if (Work.Amount == LibraryWork::Nothing || Work.isKnownAfter() ||
      Work.Number >= Call.arg_size())
    return nullptr;
  Value *Given = Call.getArgOperand(Work.Number);
  if (Work.Amount == LibraryWork::Length)
    return Given->getType()->isPointerTy()
               ? Builder.peek(Word, Given, abi::StringSizeOffset)
               : nullptr;
  if (Work.Amount == LibraryWork::Duration)
    return isa<AllocaInst, GlobalVariable>(Given) ? durationAt(Given, Builder)
                                                  : nullptr;
  if (!Given->getType()->isIntegerTy())
    return nullptr;
  Given = Builder.CreateZExtOrTrunc(Given, Word);
  if (Work.Amount == LibraryWork::Product)
    Given = Builder.CreateMul(Given, Call.getArgOperand(Work.Number - 1));
  return Work.mask() ? Builder.CreateAnd(Given, Work.mask()) : Given;
}

} // namespace

void countLibraryWork(const FunctionPlan &Plan, uint32_t FirstCounter,
                      function_ref<Value *(Instruction *)> NodeBefore) {
  for (const CallSite &Site : Plan.Sites) {
    if (!Site.Work)
      continue;
    CallBase &Call = *Site.Call;
    bool IsAfter = Site.Work->isKnownAfter() && !Site.IsTail;
    Instruction *Place = IsAfter ? placeAfter(Call) : &Call;
    Value *Node = NodeBefore(Place);
    ProbeBuilder Builder(Place);
    Value *Gain = Builder.getInt64(Site.Work->Base);
    if (Value *Amount = IsAfter ? amountAfter(Call, *Site.Work, Builder)
                                : amountBefore(Call, *Site.Work, Builder))
      Gain =
          Builder.CreateAdd(Builder.CreateLShr(Amount, Site.Work->Shift), Gain);
    Builder.add(Node, abi::counterOffset(FirstCounter++), Gain);
  }
}

std::vector<Instruction *> placeCounters(const FunctionPlan &Plan) {
  std::vector<Instruction *> Places;
  for (const FlowEdge &Edge : Plan.Edges)
    if (Edge.Source == file::EdgeSource::Counter && Edge.From != Edge.To)
      Places.push_back(placeOn(Edge));
  return Places;
}

void insertCounters(ArrayRef<Instruction *> Places, Value *Node) {
  for (auto [Index, Place] : enumerate(Places))
    ProbeBuilder(Place).increment(Node, abi::counterOffset(Index));
}

} // namespace footfall::pass
