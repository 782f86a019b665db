// Finds functions that take no arguments on the stack, by how they are called.

#ifndef FOOTFALL_REWRITE_ANALYSE_STACKARGUMENTS_H
#define FOOTFALL_REWRITE_ANALYSE_STACKARGUMENTS_H

#include "rewrite/analyse/Plan.h"

#include "llvm/ADT/DenseSet.h"

namespace footfall::rewrite {

/// Those that some call is seen to pass none. A variadic one may be among them.
llvm::DenseSet<const Function *>
findWithoutStackArguments(const Module &M, llvm::ArrayRef<Plan> Plans);

} // namespace footfall::rewrite

#endif
