// Charges each block to the context that allocated it.

#ifndef FOOTFALL_RUNTIME_HEAP_ACCOUNTS_H
#define FOOTFALL_RUNTIME_HEAP_ACCOUNTS_H

#include "heap/Blocks.h"

#include "footfall/format/Heap.h"

namespace footfall::rt::heap {

/// Gives this set and all later ones the heap. A later call can cover more.
void beginAccounts(file::HeapCoverage Covers);
bool hasAccounts();

/// In a forked child, which starts with no blocks.
void resetInChild(bool Records);

void noteAllocation(Space In, uint64_t Address, uint64_t Size,
                    bool HasGrown = false);

/// Before the allocator can give that address out again.
void noteFree(Space In, uint64_t Address);

/// The same in two steps, around a call that may fail and leave the block.
Block takeOut(uint64_t Address);
void finishTaking(uint64_t Address, Block Taken, bool IsFreed);

/// For a job. A save keeps the live blocks, and starts to look for a new peak.
void startNextSet(bool KeepsBlocks);

} // namespace footfall::rt::heap

#endif
