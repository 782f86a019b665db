// Finds the program that the user named.

#ifndef FOOTFALL_RUN_PROGRAM_H
#define FOOTFALL_RUN_PROGRAM_H

#include "llvm/Support/Error.h"

namespace footfall::run {

/// The path that a shell would execute for \p Name.
llvm::Expected<std::string> findProgram(llvm::StringRef Name);

/// Fails if running \p Path would raise the process's privileges, because the
/// loader then takes no auditor.
llvm::Error checkUnprivileged(const std::string &Path);

} // namespace footfall::run

#endif
