// Tells how a function came to be entered by code without probes.

#ifndef FOOTFALL_RUNTIME_ENTRYKIND_H
#define FOOTFALL_RUNTIME_ENTRYKIND_H

#include "Threads.h"

namespace footfall::rt {

/// Returns file::SignalEntry, file::FiberEntry, or zero for a callback.
/// \p Current holds the cursor, and \p Return is the new frame's return
/// address.
uint8_t classifyEntry(const Thread &T, const Node &Current,
                      const uint64_t *Return);

} // namespace footfall::rt

#endif
