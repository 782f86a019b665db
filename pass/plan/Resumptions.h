// Finds where the cursor has to come back to a function after its calls.

#ifndef FOOTFALL_PASS_PLAN_RESUMPTIONS_H
#define FOOTFALL_PASS_PLAN_RESUMPTIONS_H

#include "plan/Plan.h"

#include "llvm/ADT/SetVector.h"

namespace footfall::pass {

/// The instructions before which the function's own code carries on.
llvm::SetVector<llvm::Instruction *> findResumptions(const FunctionPlan &Plan);

/// Whether the function does next to nothing, from \p From on, before it calls.
bool callsAtOnce(const FunctionPlan &Plan, const llvm::Instruction *From);

} // namespace footfall::pass

#endif
