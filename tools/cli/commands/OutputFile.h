// Writes a private file whole, or not at all.

#ifndef FOOTFALL_CLI_COMMANDS_OUTPUTFILE_H
#define FOOTFALL_CLI_COMMANDS_OUTPUTFILE_H

#include "llvm/Support/Error.h"

namespace footfall::cli {

/// "-" is standard output. That, a pipe or a device is written to directly.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_fd_ostream &)> Write);

/// The same, but if \p Write fails, a file is left as it was.
llvm::Error
tryToWriteOutput(llvm::StringRef Path,
                 llvm::function_ref<llvm::Error(llvm::raw_fd_ostream &)> Write);

} // namespace footfall::cli

#endif
