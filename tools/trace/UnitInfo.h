// What the compiler said about one translation unit. Every index in it has been
// checked.

#ifndef FOOTFALL_TRACE_UNITINFO_H
#define FOOTFALL_TRACE_UNITINFO_H

#include "footfall/File.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <vector>

namespace footfall::trace {

/// Locations are numbered from one within their function. Zero is unknown.
struct Location {
  llvm::StringRef File;
  uint32_t Line;
  /// For inlined code: the location of its call, and its function's name.
  uint32_t InlinedAt;
  llvm::StringRef InlinedName;
};

struct Site {
  file::SiteKind Kind;
  uint32_t Location;
  /// For a named site, and for a private one.
  llvm::StringRef Name;
  uint32_t Callee;
};

struct Cost {
  uint32_t Location;
  uint64_t Cycles;
};

struct Edge {
  uint32_t From, To;
  file::EdgeKind Kind;
  file::EdgeSource Source;
  /// A range in the function's Costs.
  uint32_t FirstCost = 0, NumCosts = 0;
};

struct FunctionInfo {
  llvm::StringRef Symbol, File;
  uint32_t Line = 0;
  uint8_t Flags = 0;
  std::vector<llvm::StringRef> Aliases;
  std::vector<Location> Locations;
  std::vector<Site> Sites;
  /// Empty at function granularity.
  std::vector<Edge> Edges;
  std::vector<Cost> Costs;
  uint32_t NumCounters = 0;

  const Location &location(uint32_t Number) const {
    return Locations[Number - 1];
  }
  llvm::ArrayRef<Cost> costsOf(const Edge &E) const {
    return llvm::ArrayRef(Costs).slice(E.FirstCost, E.NumCosts);
  }
};

struct UnitInfo {
  /// All the strings point into this.
  std::string Bytes;
  llvm::StringRef Source, Directory;
  std::vector<llvm::StringRef> IFuncs;
  std::vector<FunctionInfo> Functions;
  /// Symbols whose source names take more than the symbol to work out.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> SourceNames;
};

/// Null if the metadata makes no sense.
std::unique_ptr<UnitInfo> parseUnit(llvm::StringRef Metadata);

/// The inverse. It does not use the unit's Bytes.
std::string encodeUnit(const UnitInfo &Unit);

} // namespace footfall::trace

#endif
