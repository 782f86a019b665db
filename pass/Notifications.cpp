// The C library runs handlers for exit and fork, but none for _exit, exec or a
// raw clone. Noting these at their call sites works in static programs too, and
// replaces none of the library's functions.

#include "Notifications.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <sys/syscall.h>

using namespace llvm;
using footfall::abi::Event;

namespace footfall::pass {
namespace {

Notifications forSystemCall(const Value *Number) {
  const auto *Known = dyn_cast<ConstantInt>(Number);
  switch (Known ? Known->getLimitedValue() : SYS_clone) {
  case SYS_fork:
  case SYS_clone:
  case SYS_clone3:
    return {{}, Event::MaybeForked};
  case SYS_exit_group:
    return {Event::BeforeExit, {}};
  case SYS_execve:
  case SYS_execveat:
    return {Event::BeforeExec, Event::Survived};
  case SYS_unshare:
  case SYS_setns:
    return {Event::BeforeUnshare, Event::AfterUnshare};
  default:
    return {};
  }
}

void notify(Instruction &Before, Event What, Value *Detail = nullptr) {
  IRBuilder<> Builder(&Before);
  FunctionCallee Notify = Before.getModule()->getOrInsertFunction(
      FOOTFALL_NOTIFY, Builder.getVoidTy(), Builder.getInt32Ty(),
      Builder.getInt32Ty());
  // A resolver can run before its module's lazy binding has been set up.
  cast<Function>(Notify.getCallee())->addFnAttr(Attribute::NonLazyBind);
  Detail = Detail && Detail->getType()->isIntegerTy()
               ? Builder.CreateZExtOrTrunc(Detail, Builder.getInt32Ty())
               : Builder.getInt32(0);
  Builder
      .CreateCall(Notify,
                  {Builder.getInt32(static_cast<uint32_t>(What)), Detail})
      ->setDoesNotThrow();
}

} // namespace

Notifications notificationsFor(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Call.isMustTailCall())
    return {};
  if (Callee->getName() == "syscall" && !Call.arg_empty())
    return forSystemCall(Call.getArgOperand(0));
  return StringSwitch<Notifications>(Callee->getName())
      .Cases("_exit", "_Exit", {Event::BeforeExit, {}})
      .Cases("execl", "execle", "execlp", "execv", "execve", "execveat",
             "execvp", "execvpe", "fexecve",
             {Event::BeforeExec, Event::Survived})
      .Case("daemon", {Event::BeforeDaemon, Event::Survived})
      .Case("_Fork", {{}, Event::MaybeForked})
      .Cases("unshare", "setns", {Event::BeforeUnshare, Event::AfterUnshare})
      .Default({});
}

void insertNotifications(CallBase &Call) {
  auto [Before, After] = notificationsFor(Call);
  // An exit status is the last argument.
  if (Before)
    notify(Call, *Before,
           Call.arg_empty() ? nullptr
                            : Call.getArgOperand(Call.arg_size() - 1));
  if (!After)
    return;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    notify(*Invoke->getNormalDest()->getFirstInsertionPt(), *After);
  else
    notify(*Call.getNextNode(), *After);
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
