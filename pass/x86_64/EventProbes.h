// Inserts the probes that record a timeline's events.

#ifndef FOOTFALL_PASS_X86_64_EVENTPROBES_H
#define FOOTFALL_PASS_X86_64_EVENTPROBES_H

#include "plan/Plan.h"

namespace footfall::pass {

/// The call and its return. \p Slot is the one that counts the call, and
/// \p Offset is that of the site's own slot in \p Node.
void recordCall(const CallSite &Site, llvm::Value *Slot, llvm::Value *Node,
                int32_t Offset);

/// Where exceptions and __builtin_longjmp arrive.
void recordLandings(llvm::Function &F, llvm::Value *Node);

/// The return to a caller without probes.
void recordDeparture(llvm::Instruction *Before);

} // namespace footfall::pass

#endif
