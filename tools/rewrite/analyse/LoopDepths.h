// The only guide to which code is hot, in a program that has not run yet.

#ifndef FOOTFALL_REWRITE_ANALYSE_LOOPDEPTHS_H
#define FOOTFALL_REWRITE_ANALYSE_LOOPDEPTHS_H

#include "rewrite/analyse/Module.h"

namespace footfall::rewrite {

/// For each block, those that fall through or jump straight to it.
using Predecessors = std::vector<llvm::SmallVector<Index, 2>>;
Predecessors findPredecessors(llvm::ArrayRef<Block> Blocks);

/// For each block, how many loops of direct jumps it is in.
std::vector<unsigned> loopDepths(llvm::ArrayRef<Block> Blocks);

} // namespace footfall::rewrite

#endif
