// The loads, stores and bits of assembly that probes are made of.

#ifndef FOOTFALL_PASS_X86_64_PROBEBUILDER_H
#define FOOTFALL_PASS_X86_64_PROBEBUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace footfall::pass {

/// Accesses are volatile, because the sampler, a signal handler or SIGKILL can
/// look between any two instructions. They get no line, so that a debugger does
/// not stop on them, and sanitizers are told to leave them be.
class ProbeBuilder : public llvm::IRBuilder<> {
public:
  explicit ProbeBuilder(llvm::Instruction *Before) : llvm::IRBuilder<>(Before) {
    SetCurrentDebugLocation({});
  }

  llvm::Value *field(llvm::Value *Base, int32_t Offset) {
    return Offset ? CreatePtrAdd(Base, getInt64(int64_t{Offset})) : Base;
  }

  /// As field, but it is worked out here. The code generator would otherwise do
  /// so before a loop, and keep each result in a register or on the stack.
  llvm::Value *address(llvm::Value *Base, int32_t Offset);

  llvm::Value *load(llvm::Type *Type, llvm::Value *Address) {
    return hide(CreateLoad(Type, Address, /*isVolatile=*/true));
  }

  /// Not volatile, so that it can be folded into a comparison.
  llvm::Value *peek(llvm::Type *Type, llvm::Value *Base, int32_t Offset) {
    return hide(CreateLoad(Type, field(Base, Offset)));
  }

  void store(llvm::Value *Value, llvm::Value *Address) {
    hide(CreateStore(Value, Address, /*isVolatile=*/true));
  }

  /// Not atomic: only one thread at a time runs in a tree.
  void add(llvm::Value *Base, int32_t Offset, llvm::Value *Amount) {
    llvm::Value *Counter = field(Base, Offset);
    store(CreateAdd(load(getInt64Ty(), Counter), Amount), Counter);
  }
  void increment(llvm::Value *Base, int32_t Offset) {
    add(Base, Offset, getInt64(1));
  }

  /// In one instruction, for a counter that a signal handler may use too.
  void incrementAtOnce(llvm::Value *Base, int32_t Offset);

  /// It is read anew each time, as threadWord's offset is, so that no register
  /// has to keep it across a call.
  llvm::Value *threadPointer() {
    return assembly("mov %fs:0, $0", "=r", {}, false);
  }
  /// The address of a field of the abi::ThreadWords.
  llvm::Value *threadWord(int32_t Offset) {
    return field(findCursor(/*IsFixed=*/true), Offset);
  }

  /// Takes its arguments in %r11, %r10 and %rax, and returns %r11. Each of the
  /// \p Clobbers ends in a comma.
  llvm::Value *callRuntime(llvm::StringRef Symbol,
                           llvm::ArrayRef<llvm::Value *> Arguments,
                           llvm::StringRef Clobbers = "");
  /// The same, for assembly that may call the runtime.
  llvm::Value *runtimeCode(llvm::StringRef Text,
                           llvm::ArrayRef<llvm::Value *> Arguments,
                           llvm::StringRef Clobbers);

  /// The address of the key that \p Slot leads to. See ProbeABI.h for both.
  llvm::Value *follow(llvm::Value *Slot) {
    return CreatePtrAdd(Slot, load(getInt64Ty(), Slot));
  }
  /// That of the key which \p Table has in the place of \p Target.
  llvm::Value *lookUpTarget(llvm::Value *Table, llvm::Value *Target);

  /// The code generator loads the cursor's offset anew for each access, and
  /// then merges those loads in quadratic time. This is what it would arrive
  /// at. It is an offset from %fs, so it stays right if a fiber moves to
  /// another thread.
  llvm::Value *findCursorOnce() { return findCursor(/*IsFixed=*/false); }

  /// Has the runtime count a call and move the cursor. Returns the slot.
  llvm::Value *announceCall(llvm::Value *Node, uint32_t Site);

  llvm::Value *addressOfReturnAddress() {
    return CreateIntrinsic(llvm::Intrinsic::addressofreturnaddress, getPtrTy(),
                           {});
  }

private:
  /// With \p IsFixed, the optimiser leaves it where it is.
  llvm::Value *findCursor(bool IsFixed);
  llvm::Value *assembly(const llvm::Twine &Text, llvm::StringRef Constraints,
                        llvm::ArrayRef<llvm::Value *> Arguments, bool Calls);

  llvm::Instruction *hide(llvm::Instruction *Access) {
    Access->setMetadata(llvm::LLVMContext::MD_nosanitize,
                        llvm::MDNode::get(getContext(), {}));
    return Access;
  }
};

} // namespace footfall::pass

#endif
