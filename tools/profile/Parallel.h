// Shares long loops out among the processors.

#ifndef FOOTFALL_PROFILE_PARALLEL_H
#define FOOTFALL_PROFILE_PARALLEL_H

#include "llvm/Support/Parallel.h"

namespace footfall::profile {

/// Calls Visit(0) to Visit(Count - 1), in any order and on any threads.
/// Fewer than \p WorthThreads are not worth starting any.
inline void forEachIndex(size_t Count, size_t WorthThreads,
                         llvm::function_ref<void(size_t)> Visit) {
  if (Count >= WorthThreads)
    return llvm::parallelFor(0, Count, Visit);
  for (size_t I = 0; I != Count; ++I)
    Visit(I);
}

/// For work on each function's name.
constexpr size_t ManyNames = 5000;

} // namespace footfall::profile

#endif
