// Takes a live file apart, into the runtime's memory and the chunks of events
// that lie between its pieces.

#ifndef FOOTFALL_TRACE_LIVEFILE_H
#define FOOTFALL_TRACE_LIVEFILE_H

#include "trace/Events.h"

namespace footfall::trace {

struct LiveImage {
  /// With no inline storage, they are aligned as malloc's memory is.
  llvm::SmallVector<char, 0> Bytes;
  /// What is wrong with the chunks, such as "cut short", and where.
  llvm::StringRef Fault;
  uint64_t FaultAt = 0;
};

/// Reads the image that \p Facts is the header of, and adds the set's chunks to
/// \p Index.
LiveImage readImage(const image::Header &Facts, EventIndex &Index);

} // namespace footfall::trace

#endif
