// IR calls and machine calls differ both ways: some intrinsics become library
// calls, and some library calls become instructions. This file draws that line,
// and predicts which calls become jumps.
//
// The prediction errs towards "tail call". A call wrongly taken for one only
// has the function's epilogue timed with it, whereas a probe after a real one
// would undo it, and could overflow the stack.

#include "plan/CallSites.h"
#include "plan/Notifications.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <optional>

using namespace llvm;

namespace footfall::pass {
namespace {

/// Constant sizes up to these are expanded in line.
constexpr uint64_t LargestInlineCopy = 256;
constexpr uint64_t LargestInlineComparison = 64;

bool isConstantUpTo(const Value *Size, uint64_t Limit) {
  const auto *Known = dyn_cast<ConstantInt>(Size);
  return Known && Known->getValue().ule(Limit);
}

std::optional<StringRef> libraryFunctionFor(const IntrinsicInst &Call) {
  auto Memory = [&](StringRef Name) -> std::optional<StringRef> {
    if (isConstantUpTo(Call.getArgOperand(2), LargestInlineCopy))
      return std::nullopt;
    return Name;
  };
  auto Maths = [&](StringRef FloatName) -> std::optional<StringRef> {
    if (Call.getType()->isFloatTy())
      return FloatName;
    if (Call.getType()->isDoubleTy())
      return FloatName.drop_back();
    return std::nullopt;
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::memcpy:
    return Memory("memcpy");
  case Intrinsic::memmove:
    return Memory("memmove");
  case Intrinsic::memset:
    return Memory("memset");
  case Intrinsic::sin:
    return Maths("sinf");
  case Intrinsic::cos:
    return Maths("cosf");
  case Intrinsic::exp:
    return Maths("expf");
  case Intrinsic::exp2:
    return Maths("exp2f");
  case Intrinsic::log:
    return Maths("logf");
  case Intrinsic::log2:
    return Maths("log2f");
  case Intrinsic::log10:
    return Maths("log10f");
  default:
    return std::nullopt;
  }
}

bool isExpandedInLine(const CallBase &Call, const Function &Callee) {
  if (!Callee.isDeclaration() || Call.isNoBuiltin() ||
      Call.getFunction()->hasOptNone())
    return false;
  StringRef Name = Callee.getName();
  if (Name == "memcmp" || Name == "bcmp")
    return Call.arg_size() == 3 &&
           isConstantUpTo(Call.getArgOperand(2), LargestInlineComparison);
  return Name == "sqrt" || Name == "sqrtf" || Name == "sqrtl";
}

/// Nothing for what is no call, and an empty name for an indirect one.
std::optional<StringRef> targetOf(const CallBase &Call) {
  if (Call.isInlineAsm() || callsProfiler(Call))
    return std::nullopt;
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return libraryFunctionFor(*Intrinsic);
  const auto *Callee =
      dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
  if (!Callee)
    return StringRef();
  if (const auto *F = dyn_cast<Function>(Callee);
      F && isExpandedInLine(Call, *F))
    return std::nullopt;
  if (const auto *Alias = dyn_cast<GlobalAlias>(Callee);
      Alias && !Alias->isInterposable() && Alias->getAliaseeObject())
    Callee = Alias->getAliaseeObject();
  return GlobalValue::dropLLVMManglingEscape(Callee->getName());
}

bool emitsNoCode(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return Intrinsic && Intrinsic->isAssumeLikeIntrinsic();
}

/// Whether \p Result is in the return registers once \p Call has returned.
bool isResultOf(const Value *Result, const CallInst &Call) {
  if (!Result || Result == &Call || isa<UndefValue>(Result) ||
      Result == Call.getReturnedArgOperand() ||
      (isa<MemIntrinsic>(Call) && Result == Call.getArgOperand(0)))
    return true;
  if (const auto *Insert = dyn_cast<InsertValueInst>(Result))
    return isResultOf(Insert->getAggregateOperand(), Call) &&
           isResultOf(Insert->getInsertedValueOperand(), Call);
  if (isa<BitCastInst, TruncInst, PtrToIntInst, IntToPtrInst, ExtractValueInst>(
          Result))
    return isResultOf(cast<Instruction>(Result)->getOperand(0), Call);
  return false;
}

/// The call that ends \p Block, if it is marked as a possible tail call.
CallInst *lastTailCall(BasicBlock &Block) {
  for (Instruction &I : drop_begin(reverse(Block))) {
    if (emitsNoCode(I))
      continue;
    if (auto *Call = dyn_cast<CallInst>(&I); Call && targetOf(*Call))
      return Call->isTailCall() && !notificationsFor(*Call) ? Call : nullptr;
    if (I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I))
      break;
  }
  return nullptr;
}

CallInst *tailCallOf(BasicBlock &Block) {
  auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
  CallInst *Call = Return ? lastTailCall(Block) : nullptr;
  return Call && isResultOf(Return->getReturnValue(), *Call) ? Call : nullptr;
}

/// The optimiser merges returns, and the code generator copies them back to
/// make tail calls. By then the probes would be in the way, so do it now.
void copyReturnToTailCalls(ReturnInst &Return) {
  BasicBlock *Block = Return.getParent();
  Value *Result = Return.getReturnValue();
  auto *Field = dyn_cast_or_null<ExtractValueInst>(Result);
  if (Field)
    Result = Field->getAggregateOperand();
  if (Block->hasAddressTaken() || !all_of(*Block, [&](const Instruction &I) {
        return isa<PHINode>(I) || emitsNoCode(I) || &I == Field ||
               &I == &Return;
      }))
    return;

  bool Copied = false;
  for (BasicBlock *From : to_vector(predecessors(Block))) {
    auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    CallInst *Call =
        Branch && Branch->isUnconditional() ? lastTailCall(*From) : nullptr;
    if (!Call)
      continue;
    // Removing an edge can fold the phi away, so look it up each time.
    Result = Field ? Field->getAggregateOperand() : Return.getReturnValue();
    if (isResultOf(Result ? Result->DoPHITranslation(Block, From) : nullptr,
                   *Call)) {
      FoldReturnIntoUncondBranch(&Return, Block, From);
      Copied = true;
    }
  }
  if (Copied && pred_empty(Block))
    DeleteDeadBlock(Block);
}

} // namespace

uint32_t hashOf(StringRef Name) {
  Name = GlobalValue::dropLLVMManglingEscape(Name);
  return abi::hashName(Name.data(), Name.size());
}

uint32_t wordFor(const CallSite &Site) {
  const Function *Callee = Site.Call->getCalledFunction();
  return hashOf(Site.Target) | (Site.IsTail ? abi::SiteIsTailCall : 0) |
         (Callee && !Callee->isDeclaration() ? abi::SiteIsInUnit : 0);
}

bool callsProfiler(const CallBase &Call) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  return Callee && Callee->isDeclaration() && abi::isApi(Callee->getName());
}

std::vector<CallSite> findCallSites(Function &F) {
  bool MakesTailCalls =
      !F.getFnAttribute("disable-tail-calls").getValueAsBool();
  if (MakesTailCalls)
    for (BasicBlock &Block : make_early_inc_range(F))
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
        copyReturnToTailCalls(*Return);

  std::vector<CallSite> Sites;
  for (BasicBlock &Block : F) {
    CallInst *Tail = Block.getTerminatingMustTailCall();
    if (!Tail && MakesTailCalls)
      Tail = tailCallOf(Block);
    for (Instruction &I : Block)
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (std::optional<StringRef> Target = targetOf(*Call);
            Target || Call == Tail)
          Sites.push_back({Call,
                           Target.value_or(Call->getCalledOperand()->getName()),
                           Call == Tail});
  }
  return Sites;
}

} // namespace footfall::pass
