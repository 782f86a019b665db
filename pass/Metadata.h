// Describes a unit's functions for the tools.

#ifndef FOOTFALL_PASS_METADATA_H
#define FOOTFALL_PASS_METADATA_H

#include "Plan.h"

#include <string>

namespace footfall::pass {

/// The other names under which each function can be called.
using AliasMap =
    llvm::DenseMap<const llvm::Function *, llvm::SmallVector<llvm::StringRef>>;

/// The uncompressed contents of a Unit chunk; see docs/file-format.md.
std::string encodeMetadata(const llvm::Module &M,
                           llvm::ArrayRef<FunctionPlan> Plans,
                           const AliasMap &Aliases);

} // namespace footfall::pass

#endif
