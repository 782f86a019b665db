// The records of the locks that threads have waited for. Only the keeper uses
// them.

#ifndef FOOTFALL_RUNTIME_WAITS_LOCKS_H
#define FOOTFALL_RUNTIME_WAITS_LOCKS_H

#include "waits/Causes.h"

#include "footfall/format/Waits.h"

namespace footfall::rt::locks {

struct Lock : image::Lock {
  /// The Sample that was last blamed for it, and when.
  Ref Blamed;
  uint64_t BlamedAt;
  /// The slot at which it is waited for, if it has no address.
  Ref WaitedAt;
};

/// In a new keeper.
void reset();

/// Null when memory has run out.
Lock *find(const Want &Wanted, const Sample &Waiter);

/// Looks for the variables that the new ones are in.
void name();

} // namespace footfall::rt::locks

#endif
