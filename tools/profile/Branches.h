// Finds a function's branches and loops, and the lines that they belong to.

#ifndef FOOTFALL_PROFILE_BRANCHES_H
#define FOOTFALL_PROFILE_BRANCHES_H

#include "profile/Blocks.h"

namespace footfall::profile {

/// Locations are as in the function's metadata: zero is unknown.
struct Branch {
  uint32_t Location;
  /// Here a jump leads to a location.
  llvm::SmallVector<Jump, 2> Ways;
};

struct Loop {
  uint32_t Location;
  uint64_t Entries, Trips;
  /// Its blocks, the head first.
  std::vector<uint32_t> Members;
};

std::vector<Branch> findBranches(const trace::FunctionInfo &F,
                                 llvm::ArrayRef<Block> Blocks);

/// Only those that were entered.
std::vector<Loop> findLoops(const trace::FunctionInfo &F,
                            llvm::ArrayRef<Block> Blocks);

} // namespace footfall::profile

#endif
