// Takes a live file apart, into the runtime's memory and the chunks of events
// that lie between its pieces.

#ifndef FOOTFALL_TRACE_LIVEIMAGE_H
#define FOOTFALL_TRACE_LIVEIMAGE_H

#include "trace/Events.h"

#include "llvm/Support/Memory.h"

namespace footfall::trace {

struct LiveImage {
  /// The runtime's memory. It is in one of the next two.
  llvm::MutableArrayRef<char> Bytes;
  /// As the file has it. With no inline storage, it is aligned as malloc's
  /// memory is, and stays in place when this moves.
  llvm::SmallVector<char, 0> Stored;
  /// With its gaps put back, as pages that are never touched.
  llvm::sys::OwningMemoryBlock Spread;
  /// What is wrong with the chunks, such as "cut short", and where.
  llvm::StringRef Fault;
  uint64_t FaultAt = 0;
};

/// Reads the image that \p Facts is the header of, and adds the set's chunks to
/// \p Index.
LiveImage readImage(const image::Header &Facts, EventIndex &Index);

} // namespace footfall::trace

#endif
