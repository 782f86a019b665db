// The name of code that has no symbol.

#ifndef FOOTFALL_NAMES_ADDRESSES_H
#define FOOTFALL_NAMES_ADDRESSES_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace footfall::names {

/// Such as "prog+0x1a40", or "0x1a40" if \p Module, its path, is empty.
inline std::string nameForAddress(llvm::StringRef Module, uint64_t At) {
  return (Module.empty() ? "" : llvm::sys::path::filename(Module).str() + "+") +
         "0x" + llvm::utohexstr(At, /*LowerCase=*/true);
}

/// The inverse. Empty for any other name.
inline llvm::StringRef moduleOfAddress(llvm::StringRef Name) {
  auto [Module, Digits] = Name.rsplit("+0x");
  return !Digits.empty() && all_of(Digits, llvm::isHexDigit) ? Module : "";
}

} // namespace footfall::names

#endif
