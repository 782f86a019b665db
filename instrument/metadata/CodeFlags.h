// The flags of a compiler that bear on the cost of its code.

#ifndef FOOTFALL_INSTRUMENT_METADATA_CODEFLAGS_H
#define FOOTFALL_INSTRUMENT_METADATA_CODEFLAGS_H

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace footfall::metadata {

/// Those of \p Words, in an order that two builds share, with spaces between.
/// Each word has its value joined to it. The level is always there, and first.
std::string codeFlags(llvm::ArrayRef<std::string> Words);

} // namespace footfall::metadata

#endif
