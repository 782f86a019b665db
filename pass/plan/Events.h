// Decides which calls the timeline records, and which of them read the clock.

#ifndef FOOTFALL_PASS_PLAN_EVENTS_H
#define FOOTFALL_PASS_PLAN_EVENTS_H

#include "plan/Plan.h"

namespace footfall::pass {

/// Calls to loop-free functions of fewer than \p UntimedBelow instructions get
/// no events.
void planEvents(llvm::MutableArrayRef<FunctionPlan> Plans,
                unsigned UntimedBelow);

} // namespace footfall::pass

#endif
