// Tells the user of something that does not stop the command.

#ifndef FOOTFALL_CLI_OPTIONS_WARNING_H
#define FOOTFALL_CLI_OPTIONS_WARNING_H

#include "report/format/Units.h"

#include "llvm/Support/WithColor.h"

namespace footfall::cli {

inline void warn(const llvm::Twine &Text) {
  llvm::WithColor::warning(llvm::errs(), "footfall")
      << report::printable(Text.str()) << '\n';
}

} // namespace footfall::cli

#endif
