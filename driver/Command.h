// Turns the wrapper's arguments into clang's.

#ifndef FOOTFALL_DRIVER_COMMAND_H
#define FOOTFALL_DRIVER_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace footfall::driver {

struct Command {
  std::vector<std::string> Arguments;
  /// Empty unless the build goes ahead without probes.
  std::string Warning;
};

/// \p Prefix is where Footfall is built or installed.
llvm::Expected<Command> buildCommand(llvm::ArrayRef<const char *> Words,
                                     llvm::StringRef Prefix);

} // namespace footfall::driver

#endif
