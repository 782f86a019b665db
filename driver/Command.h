// Turns the wrapper's arguments into clang's.

#ifndef FOOTFALL_DRIVER_COMMAND_H
#define FOOTFALL_DRIVER_COMMAND_H

#include "CompilerCache.h"
#include "Installation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace footfall::driver {

struct Command {
  std::vector<std::string> Arguments;
  /// Empty unless the build goes ahead without probes.
  std::string Warning;
  /// If there is one, it is printed and clang does not run.
  std::string Answer;
  CacheText ForCaches;
};

llvm::Expected<Command> buildCommand(llvm::ArrayRef<const char *> Words,
                                     const Installation &Home, bool IsCxx);

} // namespace footfall::driver

#endif
