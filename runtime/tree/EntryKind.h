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

/// What a return address says of how its function was entered.
enum class Origin : uint8_t {
  /// No call leads there, so the function is the first on its stack.
  Trampoline = 1,
  Signal,
  /// A call by the C library or the loader, by the C++ or OpenMP library, or
  /// by any other code.
  CLibrary,
  CxxLibrary,
  OtherCall,
};

Origin originOf(uint64_t Address);

} // namespace footfall::rt

#endif
