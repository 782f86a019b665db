// Describes a unit's functions for the tools.

#ifndef FOOTFALL_PASS_UNIT_METADATA_H
#define FOOTFALL_PASS_UNIT_METADATA_H

#include "plan/Plan.h"

#include "instrument/metadata/UnitInfo.h"

#include "llvm/Support/StringSaver.h"

namespace footfall::pass {

/// The result's strings are in \p M or in \p Strings.
metadata::UnitInfo describeUnit(const llvm::Module &M,
                                llvm::ArrayRef<FunctionPlan> Plans,
                                llvm::StringSaver &Strings);

/// For describeUnit in the linker, when the files may have changed.
void recordDigests(llvm::Module &M);

} // namespace footfall::pass

#endif
