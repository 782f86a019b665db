// Decides which functions are public.

#ifndef FOOTFALL_PASS_PLAN_ENTRIES_H
#define FOOTFALL_PASS_PLAN_ENTRIES_H

#include "plan/Plan.h"

namespace footfall::pass {

/// Sets IsPublic.
void planEntries(const llvm::Module &M,
                 llvm::MutableArrayRef<FunctionPlan> Plans);

} // namespace footfall::pass

#endif
