// The messages of pprof's profile.proto, with their references still numbers.

#ifndef FOOTFALL_IMPORT_PPROFFILE_H
#define FOOTFALL_IMPORT_PPROFFILE_H

#include "import/Draft.h"

namespace footfall::imports {

/// Names are indices in Strings. Nothing has been checked.
struct PprofFile {
  struct ValueType {
    uint64_t Type = 0, Unit = 0;
  };
  struct Label {
    uint64_t Key = 0, Text = 0, Number = 0;
  };
  struct Sample {
    /// The innermost first.
    std::vector<uint64_t> Locations;
    std::vector<uint64_t> Values;
    std::vector<Label> Labels;
  };
  struct Mapping {
    uint64_t Id = 0, Start = 0, Offset = 0, Path = 0, BuildId = 0;
  };
  struct Line {
    uint64_t Function = 0, Number = 0;
  };
  struct Location {
    uint64_t Id = 0, Mapping = 0, Address = 0;
    /// Each was inlined into the next.
    llvm::SmallVector<Line, 1> Lines;
  };
  struct Function {
    uint64_t Id = 0, Name = 0, Symbol = 0, File = 0, FirstLine = 0;
  };

  std::vector<ValueType> Types;
  /// Left encoded, since they are the bulk.
  std::vector<llvm::StringRef> Samples;
  /// The first is the program's.
  std::vector<Mapping> Mappings;
  std::vector<Location> Locations;
  std::vector<Function> Functions;
  std::vector<llvm::StringRef> Strings;
  std::vector<uint64_t> Comments;
  uint64_t StartNs = 0, ElapsedNs = 0, DefaultType = 0, DropFrames = 0,
           KeepFrames = 0;
};

/// Its memory is charged to \p To.
llvm::Expected<PprofFile> parsePprof(llvm::StringRef Bytes, Draft &To);
llvm::Error parseSample(llvm::StringRef Bytes, PprofFile::Sample &Into);

bool isPprof(llvm::StringRef Start);

} // namespace footfall::imports

#endif
