// Inserts the probes that build the calling context tree.

#ifndef FOOTFALL_PASS_PROBES_CALLPROBES_H
#define FOOTFALL_PASS_PROBES_CALLPROBES_H

#include "plan/Plan.h"

namespace footfall::pass {

/// Inserts all of the plan's probes, edge counters included. \p Descriptor is
/// the address of the function's abi::Function.
void insertProbes(const FunctionPlan &Plan, llvm::Constant *Descriptor);

} // namespace footfall::pass

#endif
