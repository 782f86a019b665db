// The loads, stores and increments that probes are made of.

#ifndef FOOTFALL_PASS_PROBEBUILDER_H
#define FOOTFALL_PASS_PROBEBUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace footfall::pass {

/// Accesses are volatile, because the sampler, a signal handler or SIGKILL can
/// look between any two instructions. They have no source location, so that a
/// debugger does not stop on them, and sanitizers are told to leave them be.
class ProbeBuilder : public llvm::IRBuilder<> {
public:
  explicit ProbeBuilder(llvm::Instruction *Before) : llvm::IRBuilder<>(Before) {
    SetCurrentDebugLocation({});
  }

  llvm::Value *field(llvm::Value *Base, int32_t Offset) {
    return Offset ? CreatePtrAdd(Base, getInt64(int64_t{Offset})) : Base;
  }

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
  void increment(llvm::Value *Base, int32_t Offset) {
    llvm::Value *Counter = field(Base, Offset);
    store(CreateAdd(load(getInt64Ty(), Counter), getInt64(1)), Counter);
  }

private:
  llvm::Instruction *hide(llvm::Instruction *Access) {
    Access->setMetadata(llvm::LLVMContext::MD_nosanitize,
                        llvm::MDNode::get(getContext(), {}));
    return Access;
  }
};

} // namespace footfall::pass

#endif
