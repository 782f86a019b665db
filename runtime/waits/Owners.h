// Which thread holds a lock just now. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_WAITS_OWNERS_H
#define FOOTFALL_RUNTIME_WAITS_OWNERS_H

#include "measure/Watched.h"

namespace footfall::rt {

struct Owner {
  /// Null if the lock is free, or its holder cannot be told.
  Watched *Thread = nullptr;
  bool IsFree = false;
  /// If not zero: a word of the process's that keeps this value for as long as
  /// that thread holds it.
  uint64_t Word = 0;
  uint32_t Value = 0;
};

/// Of the lock that \p Waiter wants. \p Turn chooses among several readers.
Owner findOwner(const Watched &Waiter, Watched *First, StackReader &Stack,
                uint64_t Turn);

} // namespace footfall::rt

#endif
