// Chooses where the instrumented copies are kept.

#ifndef FOOTFALL_RUN_CACHEDIRECTORY_H
#define FOOTFALL_RUN_CACHEDIRECTORY_H

#include "llvm/Support/Error.h"

namespace footfall::run {

/// The real path of a directory that exists, and that is fit to hold code.
llvm::Expected<std::string> findCacheDirectory();

} // namespace footfall::run

#endif
