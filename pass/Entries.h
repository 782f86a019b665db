// Decides which functions are public.

#ifndef FOOTFALL_PASS_ENTRIES_H
#define FOOTFALL_PASS_ENTRIES_H

#include "Plan.h"

namespace footfall::pass {

/// Sets IsPublic.
void planEntries(const llvm::Module &M,
                 llvm::MutableArrayRef<FunctionPlan> Plans);

} // namespace footfall::pass

#endif
