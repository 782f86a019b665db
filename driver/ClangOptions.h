// Reads a command line with clang's own option table.

#ifndef FOOTFALL_DRIVER_CLANGOPTIONS_H
#define FOOTFALL_DRIVER_CLANGOPTIONS_H

#include "instrument/compat/LLVMVersions.h"

#include FOOTFALL_CLANG_OPTIONS_HEADER
#include "llvm/Option/ArgList.h"

namespace footfall::driver {

struct ClangOptions {
  explicit ClangOptions(llvm::ArrayRef<const char *> Words) {
    unsigned MissingIndex = 0;
    Arguments = FOOTFALL_CLANG_OPTIONS::getDriverOptTable().ParseArgs(
        Words, MissingIndex, NumMissing,
        llvm::opt::Visibility(FOOTFALL_CLANG_OPTIONS::options::ClangOption));
  }

  llvm::opt::InputArgList Arguments;
  /// The values that the last option lacks.
  unsigned NumMissing = 0;
};

} // namespace footfall::driver

#endif
