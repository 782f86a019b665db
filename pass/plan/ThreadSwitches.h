// Finds the calls after which a fiber may be running in another thread.

#ifndef FOOTFALL_PASS_PLAN_THREADSWITCHES_H
#define FOOTFALL_PASS_PLAN_THREADSWITCHES_H

#include "plan/Plan.h"

namespace footfall::pass {

class ThreadSwitches {
public:
  /// Before any of its functions has probes.
  explicit ThreadSwitches(const llvm::Module &M);

  /// Those of its calls that \p F may make in another thread than it began in.
  llvm::SmallPtrSet<const llvm::Instruction *, 16>
  callsAfterOne(const llvm::Function &F) const;

  bool canReturn(const llvm::BasicBlock &From) const {
    return Returning.contains(&From);
  }

private:
  bool maySwitch(const llvm::Instruction &I) const;

  const BlockSet Returning;
  /// The functions that always return in their caller's thread.
  llvm::SmallPtrSet<const llvm::Value *, 32> Steady;
};

} // namespace footfall::pass

#endif
