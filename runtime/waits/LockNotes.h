// What the process tells its keeper of locks, beyond what probes store.

#ifndef FOOTFALL_RUNTIME_WAITS_LOCKNOTES_H
#define FOOTFALL_RUNTIME_WAITS_LOCKNOTES_H

#include "arena/Arena.h"

namespace footfall::rt::notes {

/// False if the event is not about a lock.
bool take(abi::Event What, uint32_t Value);

struct Making {
  /// Of the call that initialised it, or zero.
  Ref Slot = 0;
  bool IsProtected = false;
};
/// For the keeper.
Making findMaking(uint64_t Address);

} // namespace footfall::rt::notes

#endif
