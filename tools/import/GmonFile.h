// The records of a gmon.out file, and the part of its executable that gives
// their addresses a meaning.

#ifndef FOOTFALL_IMPORT_GMONFILE_H
#define FOOTFALL_IMPORT_GMONFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <vector>

namespace footfall::imports {

/// The histogram is in units of this many bytes, and so is gprof's arithmetic.
constexpr uint64_t GmonUnit = 2;

struct GmonFile {
  struct Bin {
    /// At least one unit apart.
    uint64_t Start, End;
    uint32_t Ticks;
  };

  struct Arc {
    /// The caller's is rounded down, by up to 15 bytes.
    uint64_t From, To;
    uint32_t Count;
  };

  /// Those that are not empty.
  std::vector<Bin> Bins;
  std::vector<Arc> Arcs;
  uint32_t NumHistograms = 0;
  /// Of the last histogram. All have the same ticks.
  uint64_t Low = 0, High = 0;
  uint32_t NumBins = 0, TicksInUnit = 0;
  std::string Unit;
  /// Empty if the file was whole.
  std::string Damage;
};

bool isGmon(llvm::StringRef Start);

/// Only for 64-bit, little-endian programs.
llvm::Expected<GmonFile> parseGmon(llvm::StringRef Bytes);

/// Addresses are those of the gmon.out file.
struct Symbols {
  struct Place {
    std::string File;
    uint32_t Line = 0;
  };

  /// A function, or its cold part.
  struct Code {
    uint64_t End;
    /// Its function's start.
    uint64_t Owner;
    std::string Symbol, Name;
    Place Definition;
  };

  std::string Program, BuildId;
  /// By start. They do not overlap.
  std::map<uint64_t, Code> Functions;
  /// By the first address that each bin has in each function.
  std::map<uint64_t, Place> Lines;
};

/// The ranges of \p ByStart, which have an End, that have units in \p Bin.
template <typename Map> auto overlapping(Map &ByStart, GmonFile::Bin Bin) {
  auto First = ByStart.upper_bound(Bin.Start + GmonUnit - 1);
  if (First != ByStart.begin() && std::prev(First)->second.End > Bin.Start)
    --First;
  return llvm::make_range(First, ByStart.lower_bound(Bin.End));
}

/// As a merged file stores them.
std::string encodeSymbols(const Symbols &Table);
std::optional<Symbols> decodeSymbols(llvm::StringRef Bytes);

} // namespace footfall::imports

#endif
