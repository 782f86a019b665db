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

/// Null if there is none, or a function of that name is declared in some other
/// way.
Value *amountOf(CallBase &Call, const LibraryWork &Work, bool IsAfter,
                ProbeBuilder &Builder) {
  Type *Word = Builder.getInt64Ty();
  if (Work.Amount == LibraryWork::Result)
    return IsAfter ? Builder.CreateAdd(&Call, Builder.getInt64(1)) : nullptr;
  if (Work.Amount == LibraryWork::Nothing || Work.Number >= Call.arg_size())
    return nullptr;
  Value *Given = Call.getArgOperand(Work.Number);
  if (Work.Amount == LibraryWork::Length)
    return Given->getType()->isPointerTy()
               ? Builder.peek(Word, Given, LibraryWork::LengthOffset)
               : nullptr;
  if (Work.Amount == LibraryWork::Tail)
    return Builder.CreateAnd(
        Builder.CreateSub(Builder.peek(Word, Given, LibraryWork::LengthOffset),
                          Call.getArgOperand(Work.Number + 1)),
        Work.mask());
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
    bool IsAfter = Site.Work->Amount == LibraryWork::Result && !Site.IsTail &&
                   Call.getType()->isIntegerTy(64);
    Instruction *Place = IsAfter ? placeAfter(Call) : &Call;
    Value *Node = NodeBefore(Place);
    ProbeBuilder Builder(Place);
    Value *Gain = Builder.getInt64(Site.Work->Base);
    if (Value *Amount = amountOf(Call, *Site.Work, IsAfter, Builder))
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
