// Names for code that is in no file: the kernel's, and what a program
// generates.

#ifndef FOOTFALL_INPUT_PERF_SYMBOLLISTS_H
#define FOOTFALL_INPUT_PERF_SYMBOLLISTS_H

#include "llvm/Support/Chrono.h"

#include <map>
#include <string>

namespace footfall::input::perf {

struct ListedCode {
  uint64_t End;
  std::string Name;
};

/// By start.
using SymbolList = std::map<uint64_t, ListedCode>;

/// What a recording says of its kernel. Any of it may be missing.
struct Kernel {
  std::string BuildId, Release;
  /// A symbol, and where it was.
  std::string Anchor;
  uint64_t AnchorAt = 0;
};

bool isRunning(const Kernel &Recorded);

/// At the addresses of the recording. Empty unless that kernel is running, and
/// tells this user.
SymbolList listKernel(const Kernel &Recorded);

/// From the file that a process writes for perf, if there is one. One from well
/// before \p Started is an earlier process's.
SymbolList listGeneratedCode(uint32_t Pid, llvm::sys::TimePoint<> Started = {});

} // namespace footfall::input::perf

#endif
