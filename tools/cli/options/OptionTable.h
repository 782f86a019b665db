// What the parser, the manual and the shells' completion all read from an
// Option.

#ifndef FOOTFALL_CLI_OPTIONS_OPTIONTABLE_H
#define FOOTFALL_CLI_OPTIONS_OPTIONTABLE_H

#include "cli/options/Command.h"

#include "llvm/ADT/SmallVector.h"

namespace footfall::cli {

using CommandList = llvm::ArrayRef<std::unique_ptr<Command>>;

inline bool isPositional(const Option &O) {
  return !llvm::StringRef(O.Name).starts_with("-");
}
inline bool takesValue(const Option &O) {
  return !std::holds_alternative<bool *>(O.Value);
}
inline bool isList(const Option &O) {
  return std::holds_alternative<std::vector<std::string> *>(O.Value);
}

/// The long one is last.
inline llvm::SmallVector<llvm::StringRef, 2> spellings(const Option &O) {
  llvm::SmallVector<llvm::StringRef, 2> Names;
  llvm::StringRef(O.Name).split(Names, ',');
  return Names;
}

} // namespace footfall::cli

#endif
