// Reads footfall's own environment.

#ifndef FOOTFALL_RUN_ENVIRONMENT_H
#define FOOTFALL_RUN_ENVIRONMENT_H

#include "llvm/Support/Process.h"

namespace footfall::run {

/// Empty if it is not set.
inline std::string variable(llvm::StringRef Name) {
  return llvm::sys::Process::GetEnv(Name).value_or("");
}

} // namespace footfall::run

#endif
