// A function's flow graph as basic blocks, with their counts.

#ifndef FOOTFALL_PROFILE_BLOCKS_H
#define FOOTFALL_PROFILE_BLOCKS_H

#include "trace/UnitInfo.h"

#include "llvm/ADT/SmallVector.h"

namespace footfall::profile {

struct Jump {
  uint32_t To;
  uint64_t Count;
};

/// Straight-line code, up to a call or the end of its block.
struct Piece {
  uint64_t Count;
  llvm::ArrayRef<trace::Cost> Costs;
  uint32_t Edge = 0;
};

struct Block {
  llvm::SmallVector<Piece, 2> Pieces;
  /// Within the function, those never taken included.
  llvm::SmallVector<Jump, 2> Jumps;
  llvm::SmallVector<uint32_t, 2> Sources;

  uint64_t count() const { return Pieces.front().Count; }
};

/// A thread that was stopped between two probes can leave a count at minus one.
inline uint64_t atLeastZero(uint64_t Count) {
  return static_cast<int64_t>(Count) < 0 ? 0 : Count;
}

/// The first is the function's entry.
std::vector<Block> readBlocks(const trace::FunctionInfo &F,
                              llvm::ArrayRef<uint64_t> EdgeCounts);

std::vector<Piece> readLibraryWork(const trace::FunctionInfo &F,
                                   llvm::ArrayRef<uint64_t> EdgeCounts);

} // namespace footfall::profile

#endif
