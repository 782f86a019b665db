// The live blocks, by address. It is beside the heap, so the allocator's own
// blocks stay as they are.

#ifndef FOOTFALL_RUNTIME_HEAP_BLOCKS_H
#define FOOTFALL_RUNTIME_HEAP_BLOCKS_H

#include "arena/Arena.h"

#include <sys/single_threaded.h>

namespace footfall::rt::heap {

/// A pool's block can start where the one that it is cut from does.
enum class Space : uint8_t { Allocator, Pool };

struct Block {
  /// A Holding. Zero for no block.
  Ref Holding = 0;
  uint64_t Size = 0;
};

/// The C library's allocator goes by the same word.
inline bool hasThreads() { return !__libc_single_threaded; }

/// False if there is no room. \p Replaced gets a block that was at that
/// address, whose end was not seen.
bool insertBlock(Space In, uint64_t Address, Block New, Block &Replaced);
Block takeBlock(Space In, uint64_t Address);

/// In a forked child.
void forgetBlocks();

} // namespace footfall::rt::heap

#endif
