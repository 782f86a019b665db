// What a rewritten function has to remember when code without probes enters it.

#ifndef FOOTFALL_RUNTIME_REWRITTEN_VISITS_H
#define FOOTFALL_RUNTIME_REWRITTEN_VISITS_H

#include "rewritten/AddressMap.h"
#include "tree/Threads.h"

namespace footfall::rt {

/// Only the thread that is running on the frame's stack touches one.
struct Visit {
  /// The address of the return address.
  uint64_t Frame;
  /// The cursor to put back. Null once that is done.
  const Slot *Saved;
  /// The tail call with which the function gave up the frame, or null.
  Slot *Tail;
  /// The return address.
  uint64_t Caller;

  /// Notes the cursor as it is now.
  void begin() {
    Saved = Cursor;
    Tail = nullptr;
    Caller = *pointerTo<uint64_t>(Frame);
  }
};

[[gnu::visibility("hidden")]] extern AddressMap<Visit, &Visit::Frame> Visits;

/// Null if the frame has never had one.
inline Visit *findVisit(uint64_t Frame) { return Visits.find(Frame); }

void beginVisit(uint64_t Frame);

/// Puts the cursor back. It is part of a helper's Bookkeeping.
void endVisit(uint64_t Frame);

/// Gives a copy of a frame the visit that the frame has, or none.
void copyVisit(uint64_t To, uint64_t From);

} // namespace footfall::rt

#endif
