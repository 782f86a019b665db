// Emits a translation unit's abi::Unit, and the constructor that registers it.

#ifndef FOOTFALL_PASS_UNIT_UNIT_H
#define FOOTFALL_PASS_UNIT_UNIT_H

#include "plan/Plan.h"

namespace footfall::pass {

/// Returns the address of each plan's abi::Function.
std::vector<llvm::Constant *> emitUnit(llvm::Module &M,
                                       llvm::ArrayRef<FunctionPlan> Plans,
                                       llvm::StringRef CodeFlags);

} // namespace footfall::pass

#endif
