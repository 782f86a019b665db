// How a wrapper ends: as the program that it wraps, or with an error.

#ifndef FOOTFALL_DRIVER_BECOME_H
#define FOOTFALL_DRIVER_BECOME_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace footfall::driver {

/// Both return the exit status.
int fail(llvm::StringRef Wrapper, const llvm::Twine &Message);
/// \p Package is what to install if \p Program is missing.
int become(llvm::StringRef Wrapper, const std::string &Program,
           llvm::ArrayRef<std::string> Words, llvm::StringRef Package);

} // namespace footfall::driver

#endif
