// What the pass or the rewriter says about one translation unit.

#ifndef FOOTFALL_INSTRUMENT_METADATA_UNITINFO_H
#define FOOTFALL_INSTRUMENT_METADATA_UNITINFO_H

#include "footfall/format/File.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace footfall::metadata {

/// Follows a library function's name, in that of the pass's stub for it.
constexpr llvm::StringLiteral StubSuffix = ".footfall";

/// In the line table, the pass's probes have line zero and this column.
constexpr uint16_t ProbeColumn = UINT16_MAX;

/// The linker's optimiser can inline a call that has probes. The pass gives
/// such calls this discriminator, and their binary a section of this name.
constexpr uint32_t ProbedCall = 0x0f00f000;
constexpr llvm::StringLiteral LinkTimeSection = ".footfall.link_time";

/// Locations are numbered from one within their function. Zero is unknown.
struct Location {
  llvm::StringRef File;
  uint32_t Line;
  /// For inlined code: the location of its call, and its function's name.
  uint32_t InlinedAt;
  llvm::StringRef InlinedName;
  /// Only from DWARF: that call has probes, and so a context of its own.
  bool IsCalled = false;
};

struct Site {
  file::SiteKind Kind;
  uint32_t Location;
  /// For a named site.
  llvm::StringRef Name;
  /// For a private site, its function. Once a named one has been parsed, the
  /// number of its name.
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

  /// Then it is in no block, and its count is an amount. See LibraryWork.h.
  bool isLibraryWork() const {
    return Kind == file::EdgeKind::Code && From == file::Outside;
  }
};

struct FunctionInfo {
  llvm::StringRef Symbol, File;
  uint32_t Line = 0;
  uint8_t Flags = 0;
  /// If it is DefinedElsewhere: the main source file there.
  llvm::StringRef Source;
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
  llvm::StringRef Source, Directory;
  std::vector<llvm::StringRef> IFuncs;
  std::vector<FunctionInfo> Functions;
  /// Symbols whose source names take more than the symbol to work out.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> SourceNames;
  /// Source files, each with the 16 bytes of its MD5.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Digests;
};

/// The uncompressed contents of a Unit chunk; see docs/file-format.md.
std::string encodeUnit(const UnitInfo &Unit);

} // namespace footfall::metadata

#endif
