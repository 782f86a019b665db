// Tells how a function came to be entered by code without probes.

#ifndef FOOTFALL_RUNTIME_TREE_ENTRYKIND_H
#define FOOTFALL_RUNTIME_TREE_ENTRYKIND_H

#include "tree/Threads.h"

namespace footfall::rt {

struct EntryKind {
  /// Whether it has nothing to do with the call that the cursor stands for.
  bool AtRoot;
  /// file::SignalEntry, file::FiberEntry or zero.
  uint8_t Flags;
};

/// \p Current holds the cursor, and \p Return is the new frame's return
/// address.
EntryKind classifyEntry(const Node &Current, const uint64_t *Return);

/// Whether a function with this return address is the first on its stack.
bool startsFiber(uint64_t ReturnAddress);

} // namespace footfall::rt

#endif
