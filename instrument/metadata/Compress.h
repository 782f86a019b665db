// Makes the zstd frames that units and chunks are stored in.

#ifndef FOOTFALL_INSTRUMENT_METADATA_COMPRESS_H
#define FOOTFALL_INSTRUMENT_METADATA_COMPRESS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace footfall::metadata {

/// One frame, with its size and a checksum. \p Level is zstd's; zero is its
/// default.
std::string compress(llvm::StringRef Data, int Level = 0);

} // namespace footfall::metadata

#endif
