// Puts the wrappers in the way of every call to the allocator.

#ifndef FOOTFALL_RUNTIME_HEAP_HOOKS_H
#define FOOTFALL_RUNTIME_HEAP_HOOKS_H

namespace footfall::rt::heap {

/// The executable was linked with --footfall-heap.
bool isLinkedIn();

/// For a constructor, once the runtime has started.
void record();

} // namespace footfall::rt::heap

#endif
