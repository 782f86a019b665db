// Shares the probe before a call among a unit's calls to one library function.

#ifndef FOOTFALL_PASS_X86_64_LIBRARYSTUBS_H
#define FOOTFALL_PASS_X86_64_LIBRARYSTUBS_H

#include "plan/Plan.h"

namespace footfall::pass {

/// Redirects such calls, and gives them poison for the slot, as their last
/// argument.
void addLibraryStubs(llvm::Module &M,
                     llvm::MutableArrayRef<FunctionPlan> Plans);

} // namespace footfall::pass

#endif
