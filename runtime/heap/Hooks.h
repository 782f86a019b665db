// Puts the wrappers in the way of every call to the allocator.

#ifndef FOOTFALL_RUNTIME_HEAP_HOOKS_H
#define FOOTFALL_RUNTIME_HEAP_HOOKS_H

#include "footfall/abi/ProbeABI.h"

namespace footfall::rt::heap {

/// For a constructor, once the runtime has started. \p Link is null unless the
/// linker has wrapped the executable's calls.
void record(const abi::HeapLink *Link);

} // namespace footfall::rt::heap

#endif
