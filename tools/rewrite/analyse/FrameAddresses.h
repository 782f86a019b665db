// Follows the addresses that a function takes within its own frame.

#ifndef FOOTFALL_REWRITE_ANALYSE_FRAMEADDRESSES_H
#define FOOTFALL_REWRITE_ANALYSE_FRAMEADDRESSES_H

#include "rewrite/analyse/Module.h"

#include "llvm/ADT/DenseSet.h"

namespace footfall::rewrite {

struct FrameAddresses {
  /// The instructions that take one.
  llvm::DenseSet<Index> Sources;
  /// The fewest bytes between any of them and the return address.
  int64_t Room = INT64_MAX;
};

/// Whether none of them can lead out of the frame. Each instruction must have a
/// row with a plain base.
bool stayInFrame(const Module &M, const Function &F, FunctionRows &Rows,
                 const FrameAddresses &Taken);

} // namespace footfall::rewrite

#endif
