// The runtime is called from inline assembly, so that a leaf function stays a
// leaf and the hot path's registers are allocated as if the call were not
// there. Going through the GOT avoids lazy binding, which would lose %r10 and
// %r11.

#include "x86_64/ProbeBuilder.h"
#include "plan/Plan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace footfall::pass {

Value *ProbeBuilder::assembly(const Twine &Text, StringRef Constraints,
                              ArrayRef<Value *> Arguments, bool Calls) {
  // Link-time inlining could carry a call into a function that has a red zone.
  // Asking for an aligned stack rules that out wherever it goes.
  bool AlignsStack = Calls && isForLinkTime(*GetInsertBlock()->getModule());
  SmallVector<Type *, 3> Types(Arguments.size(), getPtrTy());
  CallInst *Call = CreateCall(
      InlineAsm::get(FunctionType::get(getPtrTy(), Types, false), Text.str(),
                     Constraints, /*hasSideEffects=*/true, AlignsStack),
      Arguments);
  Call->setDoesNotThrow();
  return hide(Call);
}

Value *ProbeBuilder::address(Value *Base, int32_t Offset) {
  if (!Offset || GetInsertBlock()->getParent()->hasOptNone())
    return field(Base, Offset);
  return assembly("lea " + Twine(Offset) + "($1), $0", "=r,r", Base, false);
}

Value *ProbeBuilder::callRuntime(StringRef Symbol, ArrayRef<Value *> Arguments,
                                 StringRef Clobbers) {
  return runtimeCode(("call *" + Symbol + "@GOTPCREL(%rip)").str(), Arguments,
                     Clobbers);
}

Value *ProbeBuilder::runtimeCode(StringRef Text, ArrayRef<Value *> Arguments,
                                 StringRef Clobbers) {
  static constexpr StringLiteral Registers[] = {"0,", "{r10},", "{ax},"};
  std::string Constraints = "={r11},";
  for (StringRef Register : ArrayRef(Registers).take_front(Arguments.size()))
    Constraints += Register;
  Constraints += (Clobbers + "~{flags}").str();
  return assembly(join(split(Text, '$'), "$$"), Constraints, Arguments, true);
}

Value *ProbeBuilder::lookUpTarget(Value *Table, Value *Target) {
  Value *Place = CreateAnd(
      CreateLShr(CreatePtrToInt(Target, getInt64Ty()), abi::TableShift),
      CreateZExt(peek(getInt16Ty(), Table, abi::TableMaskOffset),
                 getInt64Ty()));
  return CreatePtrAdd(
      Table,
      CreateSExt(peek(getInt32Ty(), CreateGEP(getInt32Ty(), Table, Place),
                      abi::TableEntriesOffset),
                 getInt64Ty()));
}

Value *ProbeBuilder::announceCall(Value *Node, uint32_t Site) {
  uint8_t Near = Site;
  return assembly("mov $$" + Twine(unsigned{Near}) +
                      ", %al\ncall *" FOOTFALL_CALL("${1:V}") "@GOTPCREL(%rip)",
                  "={r11},r,~{rax},~{flags}",
                  address(Node, abi::slotOffset(Site) - abi::slotOffset(Near)),
                  true);
}

void ProbeBuilder::incrementAtOnce(Value *Base, int32_t Offset) {
  CallInst *Call = CreateCall(
      InlineAsm::get(FunctionType::get(getVoidTy(), getPtrTy(), false),
                     ("incq " + Twine(Offset) + "($0)").str(), "r,~{flags}",
                     /*hasSideEffects=*/true),
      Base);
  Call->setDoesNotThrow();
  hide(Call);
}

Value *ProbeBuilder::findCursor(bool IsFixed) {
  constexpr unsigned RelativeToFs = 257;
  CallInst *Offset = CreateCall(
      InlineAsm::get(FunctionType::get(getPtrTy(RelativeToFs), false),
                     "movq " FOOTFALL_CURSOR "@GOTTPOFF(%rip), $0", "=r",
                     /*hasSideEffects=*/IsFixed));
  Offset->setDoesNotThrow();
  Offset->setNoSanitizeMetadata();
  return Offset;
}

} // namespace footfall::pass
