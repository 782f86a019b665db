// Reads a module's unwind tables from the process's memory, which has them even
// when the file has gone.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_UNWINDTABLES_H
#define FOOTFALL_RUNTIME_ADDRESSES_UNWINDTABLES_H

#include "x86_64/Frames.h"

namespace footfall::rt {

/// The keeper's copy of a PT_GNU_EH_FRAME segment.
struct UnwindIndex {
  Slice Bytes;
  /// Of the original.
  uint64_t Address = 0;
};

struct Unwinding {
  /// Of the function. Zero if the address has no table.
  uint64_t Start = 0;
  Step Up;
};

Unwinding findUnwinding(const UnwindIndex &Index, uint64_t Address);

} // namespace footfall::rt

#endif
