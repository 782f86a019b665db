// Finds the pointers that a process holds into one range of addresses.

#ifndef FOOTFALL_RUNTIME_MEMORYSCAN_H
#define FOOTFALL_RUNTIME_MEMORYSCAN_H

#include <stdint.h>

namespace footfall::rt {

struct PointerSink {
  virtual void putPointer(uint64_t Address) = 0;

protected:
  ~PointerSink() = default;
};

/// Gives every word, in the registers or in memory outside the range, that
/// points into the \p Size bytes at \p Begin. Returns false if it may have
/// missed one, or if that is more work than reading \p MostPages pages. Signals
/// must be blocked.
bool findPointers(uint64_t Begin, uint64_t Size, uint64_t MostPages,
                  PointerSink &Out);

} // namespace footfall::rt

#endif
