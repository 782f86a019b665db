// Why a thread is waiting. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_WAITS_CAUSES_H
#define FOOTFALL_RUNTIME_WAITS_CAUSES_H

#include "measure/Samples.h"

#include "footfall/abi/Locks.h"

namespace footfall::rt {

/// A lock that a thread is waiting for.
struct Want {
  file::LockKind Kind = file::LockKind::None;
  /// The thread will give up in the end.
  bool IsTimed = false;
  /// Zero if it is not known.
  uint64_t Address = 0;

  explicit operator bool() const { return Kind != file::LockKind::None; }
};

struct Cause {
  file::PartKind Is = file::PartKind::Other;
  Want Lock;
};

/// A Sample's LockCall, for the callee with that hash.
uint8_t lockCallFor(uint32_t NameHash);
/// Null for zero.
const abi::LockFunction *lockCall(uint8_t Number);

/// Whether its callee is one that does little else.
bool isMeantToWait(const Sample &S);

/// The lock that probes have noted for the call at \p S, if any. The thread's
/// cursor is at \p CursorAddress.
Want notedAt(const Sample &S, uint64_t CursorAddress);

/// For a thread that was asleep at \p S. Runnable if it has woken since.
Cause findCause(const Sample &S, uint64_t Tid, uint64_t CursorAddress);

} // namespace footfall::rt

#endif
