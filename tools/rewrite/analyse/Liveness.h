// Which registers and flags hold something that will be needed, so that a probe
// saves only those.

#ifndef FOOTFALL_REWRITE_ANALYSE_LIVENESS_H
#define FOOTFALL_REWRITE_ANALYSE_LIVENESS_H

#include "rewrite/analyse/Module.h"

namespace footfall::rewrite {

/// Fills in each moved function's sets, and its blocks'.
void findLiveness(Module &M);

struct Liveness {
  /// By instruction. After a jump, it is what either way needs.
  std::vector<RegisterSet> Before, After;
  /// What the blocks that an indirect jump seems to lead to need.
  RegisterSet InTables = 0;
};

Liveness livenessIn(const Module &M, const Function &F);

} // namespace footfall::rewrite

#endif
