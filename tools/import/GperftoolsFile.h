// What a CPU profile or a heap profile of gperftools' says. Like perf.data, it
// has only addresses, so it is given names as it is read. See
// input/Gperftools.h.

#ifndef FOOTFALL_IMPORT_GPERFTOOLSFILE_H
#define FOOTFALL_IMPORT_GPERFTOOLSFILE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <map>

namespace footfall::imports {

struct GperftoolsFile {
  struct Sample {
    /// One for each type.
    llvm::SmallVector<uint64_t, 4> Values;
    /// The innermost first. Each is within its instruction.
    std::vector<uint64_t> Stack;
  };
  struct Mapping {
    uint64_t End, Offset;
    std::string Path;
  };

  /// Names and units, as pprof has them.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Types;
  std::vector<Sample> Samples;
  /// Those that can run, by start.
  std::map<uint64_t, Mapping> Mappings;
};

bool isGperftools(llvm::StringRef Start);
llvm::Expected<GperftoolsFile> parseGperftools(llvm::StringRef Bytes);

} // namespace footfall::imports

#endif
