// Finds the code in which a probe should be small rather than fast.

#ifndef FOOTFALL_PASS_PLAN_FREQUENCIES_H
#define FOOTFALL_PASS_PLAN_FREQUENCIES_H

#include "plan/Plan.h"

#include "llvm/IR/PassManager.h"

namespace footfall::pass {

/// Sets the plan's Rare blocks, and its sites' IsRare and IsInLoop.
void estimateFrequencies(FunctionPlan &Plan,
                         llvm::FunctionAnalysisManager &Analyses);

/// Sets HasRareCaller, once every function has its estimates.
void noteRareCallers(llvm::MutableArrayRef<FunctionPlan> Plans);

/// The first slots have short displacements, and the common ones then share
/// cache lines. Not for a function with a flow graph, which fixes the order.
void putCommonSitesFirst(FunctionPlan &Plan);

} // namespace footfall::pass

#endif
