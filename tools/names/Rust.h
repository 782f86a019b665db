// Rust's two manglings.

#ifndef FOOTFALL_NAMES_RUST_H
#define FOOTFALL_NAMES_RUST_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace footfall::names {

bool isRustSymbol(llvm::StringRef Symbol);

/// Without its hash. Nothing if \p Symbol is not Rust's.
std::optional<std::string> decodeRust(llvm::StringRef Symbol);

} // namespace footfall::names

#endif
