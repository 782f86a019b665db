// Reads the way by which a thread came to a slot below a coarse node. Only the
// keeper uses it.

#ifndef FOOTFALL_RUNTIME_MEASURE_STACKREADER_H
#define FOOTFALL_RUNTIME_MEASURE_STACKREADER_H

#include "tree/Leases.h"

namespace footfall::rt {

/// A thread's words at one instant.
struct Glimpse {
  uint64_t Cursor;
  uint32_t NumLeases, BusyAt;

  /// See Bookkeeping.
  bool isBusy() const { return BusyAt == static_cast<uint32_t>(Cursor); }
};

class StackReader {
public:
  /// The slots by which the coarse nodes above \p Place were entered, innermost
  /// first, when \p T had taken \p NumLeases. False if they cannot be told.
  bool read(const Thread &T, Ref Place, uint32_t NumLeases);

  uint32_t depth() const { return Depth; }
  Ref operator[](uint32_t Level) const { return Slots[Level]; }

private:
  Ref coarseNodeAbove(Ref Place);

  struct Known {
    Ref Place, Coarse;
  };
  /// Finding a slot's node reads the lines that the thread is writing.
  Known *Cache = nullptr;
  uint32_t Depth = 0;
  Ref *Slots = nullptr;
};

} // namespace footfall::rt

#endif
