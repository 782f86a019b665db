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
  /// Only a function that MarksTailCalls keeps this.
  bool IsTail = false;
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

/// What the optimiser could not do, where a user could let it.
struct Remark {
  enum Kind : uint8_t {
    NotInlined,
    // A loop was not vectorised: it adds up floating-point numbers, it reads
    // what its stores might have changed, or it calls a function that sets
    // errno.
    Reordering,
    Aliasing,
    SetsErrno,
  };
  Kind Is;
  /// A site, or else the first edge of a loop's head.
  uint32_t Of;
  /// In the compiler's words.
  llvm::StringRef Reason;
};

/// A function in the compiler's own terms. Only the pass knows them.
struct CompilerNotes {
  struct Scope {
    /// Of the function whose source it is.
    uint32_t FirstLine;
    /// Of the call, if it is inlined.
    uint32_t Discriminator;
  };
  /// Code in an edge. A discriminator tells a line's blocks apart.
  struct Mark {
    uint32_t Location, Discriminator;
    /// How many trips of its source's loops one pass stands for.
    uint32_t Factor;
  };
  std::vector<Remark> Remarks;
  // With a flow graph: by location, by site and by edge.
  std::vector<Scope> Scopes;
  std::vector<uint32_t> SiteDiscriminators;
  std::vector<std::vector<Mark>> Marks;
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
  /// Readers fill this in only on request.
  CompilerNotes Notes;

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
  /// Empty if they are not known. See codeFlags.
  llvm::StringRef Compiler, Flags;
  bool IsRewritten = false;
};

/// The uncompressed contents of a Unit chunk; see docs/file-format.md.
std::string encodeUnit(const UnitInfo &Unit);

} // namespace footfall::metadata

#endif
