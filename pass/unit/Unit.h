// Emits a translation unit's abi::Unit, and the constructor that registers it.

#ifndef FOOTFALL_PASS_UNIT_UNIT_H
#define FOOTFALL_PASS_UNIT_UNIT_H

#include "plan/Plan.h"

namespace footfall::pass {

/// The addresses that a function's probes use.
struct FunctionData {
  /// Its abi::Function.
  llvm::Constant *Descriptor;
  /// Null unless it is light. See LightABI.h.
  llvm::Constant *Place;
};

/// Returns one for each plan.
std::vector<FunctionData> emitUnit(llvm::Module &M,
                                   llvm::ArrayRef<FunctionPlan> Plans,
                                   llvm::StringRef CodeFlags);

/// The linker keeps one copy of the constructor for each executable or library.
void emitRegistration(llvm::Module &M);

} // namespace footfall::pass

#endif
