// The probes of the light granularity, which count calls and keep no contexts.

#ifndef FOOTFALL_PASS_PROBES_LIGHTPROBES_H
#define FOOTFALL_PASS_PROBES_LIGHTPROBES_H

#include "plan/ThreadSwitches.h"
#include "unit/Unit.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace footfall::pass {

/// A function that may be called back has to return, to put LastCall back. So
/// it makes no tail call of the C library, where none can be part of a chain.
void keepCallbackReturning(FunctionPlan &Plan,
                           const llvm::TargetLibraryInfo &Library);

class LightProbes {
public:
  /// Before any of the unit's functions has probes.
  explicit LightProbes(llvm::ArrayRef<FunctionPlan> Plans);

  void insert(const FunctionPlan &Plan, const FunctionData &Data) const;

private:
  bool mayLeaveProbes(const CallSite &Site) const;
  void probeCall(const CallSite &Site, llvm::Value *Node, int32_t Offset,
                 bool MayHaveMoved) const;

  const ThreadSwitches Switches;
  /// The functions with probes that no other can replace, and those that may be
  /// called back.
  llvm::SmallPtrSet<const llvm::Value *, 32> Probed, Callbacks;
};

} // namespace footfall::pass

#endif
