// Tells the runtime about calls that end, replace or copy the process, and
// those that make or try a lock.

#ifndef FOOTFALL_PASS_PLAN_NOTIFICATIONS_H
#define FOOTFALL_PASS_PLAN_NOTIFICATIONS_H

#include "footfall/abi/WatchedCalls.h"

#include "llvm/IR/InstrTypes.h"

namespace footfall::pass {

abi::Events notificationsFor(const llvm::CallBase &Call);

/// Surrounds \p Call with its notifications, if it has any. They go right next
/// to it, inside any probes that are already there.
void insertNotifications(llvm::CallBase &Call);

/// Makes each ifunc resolver announce itself before any probe runs.
void announceResolvers(llvm::Module &M);

/// The first place that only the call's return leads to, so that its result is
/// there. It may split an edge.
llvm::Instruction *placeAfter(llvm::CallBase &Call);

} // namespace footfall::pass

#endif
