// Recognises files whose probes are of a probe ABI that no longer runs.

#ifndef FOOTFALL_INSTRUMENT_METADATA_RETIREDFILES_H
#define FOOTFALL_INSTRUMENT_METADATA_RETIREDFILES_H

#include "llvm/Support/Error.h"

namespace footfall::metadata {

/// Fails for an object, archive, library or program that has to be rebuilt. Any
/// other trouble with the file is left for its real reader to report.
llvm::Error checkNotRetired(llvm::StringRef Path);

} // namespace footfall::metadata

#endif
