// Whether a whole file can take probes.

#ifndef FOOTFALL_REWRITE_SUITABILITY_H
#define FOOTFALL_REWRITE_SUITABILITY_H

#include "rewrite/Input.h"
#include "rewrite/Rewrite.h"

namespace footfall::rewrite {

/// The section that holds the new code, and marks a file as rewritten.
constexpr llvm::StringLiteral TextSection = ".footfall.text";

Probes probesIn(const ElfFile &File);

llvm::Error checkSuitability(const ElfFile &File,
                             llvm::ArrayRef<Symbol> Symbols);

} // namespace footfall::rewrite

#endif
