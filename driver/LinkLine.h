// What footfall-link has to know about a link line.

#ifndef FOOTFALL_DRIVER_LINKLINE_H
#define FOOTFALL_DRIVER_LINKLINE_H

#include "Facts.h"

#include <vector>

namespace footfall::driver {

struct LinkLine {
  Facts Does;
  /// The line, less the options that discard symbols or debug information.
  std::vector<std::string> Unstripped;
  /// The options that make strip discard the same.
  std::vector<std::string> StripOptions;
};

/// The arguments of gcc or a driver like it, with no response files left.
LinkLine readDriverLine(llvm::ArrayRef<const char *> Words);

/// The same for the arguments of ld or collect2.
LinkLine readLinkerLine(llvm::ArrayRef<const char *> Words);

/// Whether the last of a driver's arguments is neither an option nor its value.
bool endsInOperand(llvm::ArrayRef<const char *> Words);

} // namespace footfall::driver

#endif
