// The parameter is marked "nest", which puts it in %r10. No argument is there
// otherwise, so the others stay where they were, and tail calls stay jumps.

#include "x86_64/SlotParameters.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace footfall::pass {
namespace {

bool canTakeSlot(const FunctionPlan &Plan) {
  const Function &F = *Plan.F;
  // Unoptimised functions stay callable from a debugger. Link-time optimisation
  // would move the parameter out of %r10.
  if (Plan.IsPublic || F.hasOptNone() || F.isVarArg() ||
      isForLinkTime(*F.getParent()) ||
      !is_contained({CallingConv::C, CallingConv::Fast}, F.getCallingConv()) ||
      F.getAttributes().hasAttrSomewhere(Attribute::Nest))
    return false;
  // Code that these put before the prologue may change %r10.
  static constexpr StringLiteral Hooks[] = {
      "fentry-call", "function-instrument", "patchable-function-entry",
      "split-stack", "xray-instruction-threshold"};
  if (any_of(Hooks, [&](StringRef Hook) { return F.hasFnAttribute(Hook); }))
    return false;
  // A musttail call needs the same parameters at both ends.
  return none_of(Plan.Sites,
                 [](const CallSite &Site) {
                   return Site.Call->isMustTailCall();
                 }) &&
         all_of(F.users(), [&](const User *U) {
           const auto *Call = dyn_cast<CallBase>(U);
           return !Call || (Call->getFunctionType() == F.getFunctionType() &&
                            !Call->isMustTailCall());
         });
}

Function *widen(Function &Old) {
  Function *New =
      Function::Create(withSlot(*Old.getFunctionType()), Old.getLinkage(),
                       Old.getAddressSpace(), "", Old.getParent());
  Module::FunctionListType &Functions = Old.getParent()->getFunctionList();
  Functions.splice(Old.getIterator(), Functions, New);
  New->copyAttributesFrom(&Old);
  New->addParamAttr(Old.arg_size(), Attribute::Nest);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip_first(Old.args(), New->args())) {
    From.replaceAllUsesWith(&To);
    To.takeName(&From);
  }
  // A debugger that called it would leave anything in %r10.
  if (DISubprogram *Source = New->getSubprogram(); Source && Source->getType())
    Source->replaceType(MDNode::replaceWithPermanent(
        Source->getType()->cloneWithCC(dwarf::DW_CC_nocall)));
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

} // namespace

FunctionType *withSlot(const FunctionType &Plain) {
  SmallVector<Type *> Parameters(Plain.params());
  Parameters.push_back(PointerType::getUnqual(Plain.getContext()));
  return FunctionType::get(Plain.getReturnType(), Parameters,
                           /*isVarArg=*/false);
}

void passSlot(CallSite &Site, Function &Callee) {
  CallBase &Old = *Site.Call;
  SmallVector<Value *> Arguments(Old.args());
  Arguments.push_back(
      PoisonValue::get(PointerType::getUnqual(Old.getContext())));
  SmallVector<OperandBundleDef> Bundles;
  Old.getOperandBundlesAsDefs(Bundles);
  CallBase *New = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Old)) {
    New = InvokeInst::Create(&Callee, Invoke->getNormalDest(),
                             Invoke->getUnwindDest(), Arguments, Bundles);
  } else {
    auto *Call = CallInst::Create(&Callee, Arguments, Bundles);
    Call->setTailCallKind(cast<CallInst>(Old).getTailCallKind());
    New = Call;
  }
  New->insertInto(Old.getParent(), Old.getIterator());
  New->setCallingConv(Old.getCallingConv());
  New->setAttributes(Old.getAttributes());
  New->addParamAttr(Old.arg_size(), Attribute::Nest);
  New->copyMetadata(Old);
  New->copyIRFlags(&Old);
  New->takeName(&Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  Site.Call = New;
  Site.PassesSlot = true;
}

void addSlotParameters(MutableArrayRef<FunctionPlan> Plans) {
  SmallPtrSet<const Value *, 32> Chosen;
  for (FunctionPlan &Plan : Plans) {
    if (!canTakeSlot(Plan))
      continue;
    Plan.F = widen(*Plan.F);
    Plan.TakesSlot = true;
    Chosen.insert(Plan.F);
  }
  for (FunctionPlan &Plan : Plans)
    for (CallSite &Site : Plan.Sites) {
      auto *Callee = dyn_cast<Function>(Site.Call->getCalledOperand());
      if (!Chosen.contains(Callee))
        continue;
      passSlot(Site, *Callee);
      // The name was in the old function's memory.
      Site.Target = GlobalValue::dropLLVMManglingEscape(Callee->getName());
    }
}

} // namespace footfall::pass
