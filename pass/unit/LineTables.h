// What the tools need in the line table, to say where a sampled address is.

#ifndef FOOTFALL_PASS_UNIT_LINETABLES_H
#define FOOTFALL_PASS_UNIT_LINETABLES_H

#include "plan/Plan.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

namespace footfall::pass {

/// Has line tables written, if the module's locations are only being tracked.
void keepLocations(llvm::Module &M);

/// The code generator makes one instruction of a load and its use, with the
/// use's location. If the load is all that an inlined accessor does, the
/// accessor then has no code, though the load is what takes the time. So this
/// gives the use the load's location, which is within the same line of the
/// caller.
void keepInlinedLoads(llvm::Function &F);

/// Marks the calls that have probes, for the case that the linker inlines them.
void markCallsForLinkTime(llvm::Module &M, llvm::ArrayRef<FunctionPlan> Plans);

/// Marks what is added to a function while it exists as probes.
class ProbeMarker {
public:
  explicit ProbeMarker(llvm::Function &F);
  ProbeMarker(const ProbeMarker &) = delete;
  ProbeMarker &operator=(const ProbeMarker &) = delete;
  ~ProbeMarker();

private:
  llvm::Function &F;
  llvm::DenseSet<const llvm::Instruction *> Unlocated;
};

} // namespace footfall::pass

#endif
