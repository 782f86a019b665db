// Finds the instructions that will be calls in the machine code.

#ifndef FOOTFALL_PASS_PLAN_CALLSITES_H
#define FOOTFALL_PASS_PLAN_CALLSITES_H

#include "plan/Plan.h"

namespace footfall::pass {

/// In the function's order. Gives each tail call a return of its own first.
std::vector<CallSite> findCallSites(llvm::Function &F);

/// Whether \p Call is to Footfall's own API, which is no part of the profile.
bool callsProfiler(const llvm::CallBase &Call);

uint32_t hashOf(llvm::StringRef Name);

/// What the runtime is told of it. See ProbeABI.h.
uint32_t wordFor(const CallSite &Site);

} // namespace footfall::pass

#endif
