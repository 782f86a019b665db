// Chooses the fewest and coldest edge counters that determine every count.

#ifndef FOOTFALL_PASS_PLAN_FLOWGRAPH_H
#define FOOTFALL_PASS_PLAN_FLOWGRAPH_H

#include "plan/Plan.h"

#include "llvm/IR/PassManager.h"

namespace footfall::pass {

/// Some prices are known only after the call. This comes before findCallSites.
void keepPricedCallsReturning(llvm::Function &F);

/// Fills in the plan's edges and number of counters, from its call sites.
void planEdges(FunctionPlan &Plan, llvm::FunctionAnalysisManager &Analyses);

} // namespace footfall::pass

#endif
