// The C library runs handlers for exit and fork, but none for _exit, exec or a
// raw clone. Noting these at their call sites works in static programs too, and
// replaces none of the library's functions.

#include "plan/Notifications.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using footfall::abi::Event;

namespace footfall::pass {
namespace {

void notify(Instruction &Before, Event What, Value *Detail = nullptr) {
  IRBuilder<> Builder(&Before);
  FunctionCallee Notify = Before.getModule()->getOrInsertFunction(
      FOOTFALL_NOTIFY, Builder.getVoidTy(), Builder.getInt32Ty(),
      Builder.getInt32Ty());
  // A resolver can run before its module's lazy binding has been set up.
  cast<Function>(Notify.getCallee())->addFnAttr(Attribute::NonLazyBind);
  if (Detail && Detail->getType()->isPointerTy())
    Detail = Builder.CreatePtrToInt(Detail, Builder.getInt32Ty());
  Detail = Detail && Detail->getType()->isIntegerTy()
               ? Builder.CreateZExtOrTrunc(Detail, Builder.getInt32Ty())
               : Builder.getInt32(0);
  Builder
      .CreateCall(Notify,
                  {Builder.getInt32(static_cast<uint32_t>(What)), Detail})
      ->setDoesNotThrow();
}

} // namespace

abi::Events notificationsFor(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Call.isMustTailCall())
    return {};
  const abi::Events Around = abi::eventsAround(Callee->getName());
  if (Around.Before != Event::SystemCall)
    return Around;
  if (Call.arg_empty())
    return {};
  const auto *Number = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  return Number ? abi::aroundSystemCall(Number->getLimitedValue())
                : abi::AroundFork;
}

Instruction *placeAfter(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  SplitCriticalEdge(Invoke, /*SuccNum=*/0);
  return &*Invoke->getNormalDest()->getFirstInsertionPt();
}

void insertNotifications(CallBase &Call) {
  auto [Before, After] = notificationsFor(Call);
  // An exit status or a lock comes first, after any system call's number.
  const unsigned First = Before == Event::BeforeExit && Call.arg_size() > 1;
  if (Before != Event::None)
    notify(Call, Before,
           Call.arg_empty() ? nullptr : Call.getArgOperand(First));
  if (After != Event::None)
    notify(*placeAfter(Call), After, &Call);
}

void announceResolvers(Module &M) {
  SetVector<Function *> Resolvers;
  for (GlobalIFunc &IFunc : M.ifuncs())
    if (Function *Resolver = IFunc.getResolverFunction())
      Resolvers.insert(Resolver);
  for (Function *Resolver : Resolvers)
    if (!Resolver->isDeclaration() &&
        !Resolver->hasFnAttribute(Attribute::Naked))
      notify(*Resolver->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
             Event::Resolver);
}

} // namespace footfall::pass
