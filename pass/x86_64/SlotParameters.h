// Lets a private function take its caller's slot in a register. It then counts
// the call itself, which takes less code than doing so at each call site, and
// finds its node without reading the cursor.

#ifndef FOOTFALL_PASS_X86_64_SLOTPARAMETERS_H
#define FOOTFALL_PASS_X86_64_SLOTPARAMETERS_H

#include "plan/Plan.h"

namespace footfall::pass {

llvm::FunctionType *withSlot(const llvm::FunctionType &Plain);

/// Replaces the site's call by one to \p Callee, with poison for the slot.
void passSlot(CallSite &Site, llvm::Function &Callee);

/// Gives the parameter to each function that can have it, and poison to its
/// callers. It is the last one. Such a function is replaced, also in the plans.
void addSlotParameters(llvm::MutableArrayRef<FunctionPlan> Plans);

} // namespace footfall::pass

#endif
