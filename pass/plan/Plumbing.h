// Tells the compiler's own code from the programmer's.

#ifndef FOOTFALL_PASS_PLAN_PLUMBING_H
#define FOOTFALL_PASS_PLAN_PLUMBING_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace footfall::pass {

/// The instructions whose source locations must not count as running a line.
llvm::DenseSet<const llvm::Instruction *> findPlumbing(const llvm::Function &F);

} // namespace footfall::pass

#endif
