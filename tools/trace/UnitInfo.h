// Reads what the compiler said about one translation unit.

#ifndef FOOTFALL_TRACE_UNITINFO_H
#define FOOTFALL_TRACE_UNITINFO_H

#include "instrument/metadata/UnitInfo.h"

#include <memory>

namespace footfall::trace {

using metadata::Cost;
using metadata::Edge;
using metadata::encodeUnit;
using metadata::FunctionInfo;
using metadata::Location;
using metadata::Site;
using metadata::UnitInfo;

/// Null if the metadata makes no sense. Every index in it has been checked.
std::unique_ptr<UnitInfo> parseUnit(llvm::StringRef Metadata);

} // namespace footfall::trace

#endif
