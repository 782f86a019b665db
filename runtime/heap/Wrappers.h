// What runs in place of the allocator's functions.

#ifndef FOOTFALL_RUNTIME_HEAP_WRAPPERS_H
#define FOOTFALL_RUNTIME_HEAP_WRAPPERS_H

#include "system/Strings.h"

namespace footfall::rt::heap {

/// In the order of Heap.def.
enum Function : uint8_t {
#define FOOTFALL_HEAP(Name, Shape) For##Name,
#include "footfall/abi/Heap.def"
  NumFunctions
};

Slice nameOf(Function Which);

/// Returns the wrapper, which calls \p Real from now on.
uint64_t wrap(Function Which, uint64_t Real);

/// Whether that code is a wrapper's own.
bool isInWrapper(uint64_t Address);

} // namespace footfall::rt::heap

#endif
