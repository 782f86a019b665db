// Reads what the compiler said about one translation unit.

#ifndef FOOTFALL_TRACE_UNITINFO_H
#define FOOTFALL_TRACE_UNITINFO_H

#include "instrument/metadata/UnitInfo.h"

#include <memory>
#include <optional>

namespace footfall::trace {

using metadata::CompilerNotes;
using metadata::Cost;
using metadata::Edge;
using metadata::FunctionInfo;
using metadata::Location;
using metadata::Remark;
using metadata::Site;
using metadata::UnitInfo;

/// A unit's metadata, kept as bytes. A function takes ten times as much memory
/// once it is parsed, so it is parsed again whenever it is wanted.
class PackedUnit {
public:
  /// Nothing if the metadata makes no sense. Otherwise \p Whole gets all of it,
  /// with every index checked. All strings point into \p Metadata.
  static std::optional<PackedUnit>
  parse(std::shared_ptr<const std::string> Metadata, UnitInfo &Whole);

  llvm::StringRef string(uint32_t Number) const;
  llvm::StringRef symbol(uint32_t Function) const;
  /// Notes that make no sense are left out.
  FunctionInfo function(uint32_t Number, bool WithNotes = false) const;

private:
  class Parser;

  std::shared_ptr<const std::string> Bytes;
  /// Where each one starts.
  std::vector<uint32_t> Strings, Functions, Notes;
};

} // namespace footfall::trace

#endif
