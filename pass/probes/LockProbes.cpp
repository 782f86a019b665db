// The notes come before the call, so a tail call stays one. Going without the
// PLT saves about as much as they cost.

#include "probes/LockProbes.h"
#include "x86_64/ProbeBuilder.h"

#include "footfall/abi/Locks.h"

using namespace llvm;
using footfall::abi::LockStep;

namespace footfall::pass {

/// Null if a function of that name is declared in some other way.
static Value *lockIn(CallBase &Call, uint8_t Argument, ProbeBuilder &Builder) {
  if (Argument == abi::NoArgument)
    return Builder.getInt64(abi::UnnamedLock);
  return Argument < Call.arg_size() &&
                 Call.getArgOperand(Argument)->getType()->isPointerTy()
             ? Builder.CreatePtrToInt(Call.getArgOperand(Argument),
                                      Builder.getInt64Ty())
             : nullptr;
}

void insertLockNote(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  const abi::LockFunction *Known =
      Callee && Callee->isDeclaration()
          ? abi::findNotedFunction(Callee->getName())
          : nullptr;
  if (!Known)
    return;
  ProbeBuilder Builder(&Call);
  Value *Lock = lockIn(Call, Known->Argument, Builder);
  if (!Lock)
    return;
  Callee->addFnAttr(Attribute::NonLazyBind);
  Value *Words = Builder.findCursorOnce();
  if (Known->Step != LockStep::Gives)
    Builder.store(Lock, Builder.field(Words, abi::WantedLockOffset));
  if (Known->Step == LockStep::Wants)
    return;
  Value *Low = Builder.CreateTrunc(Lock, Builder.getInt32Ty());
  Value *Index = Builder.CreateLShr(
      Builder.CreateMul(Low, Builder.getInt32(abi::LockFactor)),
      abi::LockShift);
  Type *Word = Builder.getInt32Ty();
  Value *Entry = Builder.CreateGEP(
      Word, Builder.field(Words, abi::HeldLocksOffset), Index);
  Value *Old = Builder.load(Word, Entry);
  Builder.store(Known->Step == LockStep::Gives ? Builder.CreateSub(Old, Low)
                                               : Builder.CreateAdd(Old, Low),
                Entry);
}

} // namespace footfall::pass
