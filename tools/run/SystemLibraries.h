// Tells a program's own libraries from the system's.

#ifndef FOOTFALL_RUN_SYSTEMLIBRARIES_H
#define FOOTFALL_RUN_SYSTEMLIBRARIES_H

#include "llvm/ADT/StringRef.h"

namespace footfall::run {

/// The runtime, and the libraries that run before it has started.
bool isNeverInstrumented(llvm::StringRef Library);

/// Both paths are real ones. \p IsOnRunPath means that the executable's RPATH
/// or RUNPATH led to the library.
bool isSystemLibrary(llvm::StringRef Library, llvm::StringRef Program,
                     bool IsOnRunPath);

} // namespace footfall::run

#endif
