// The live heap and its largest holders, over the set. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_HEAP_HISTORY_H
#define FOOTFALL_RUNTIME_HEAP_HISTORY_H

#include <stdint.h>

namespace footfall::rt::heap {

/// In a new keeper.
void resetHistory();
void clearHistory();

/// At each tick.
void extendHistory(uint64_t Now);

} // namespace footfall::rt::heap

#endif
