// A file that a recorded process had mapped, as it was then.

#ifndef FOOTFALL_INPUT_PERF_BINARIES_H
#define FOOTFALL_INPUT_PERF_BINARIES_H

#include "import/PerfSamples.h"
#include "input/perf/Unwinder.h"
#include "object/MappedFiles.h"
#include "object/Program.h"

#include "llvm/Support/Chrono.h"

namespace footfall::input::perf {

/// How to know the file again.
struct Build {
  std::string Id;
  /// These serve where there is no id. Zero is unknown.
  uint64_t Inode = 0, Generation = 0;
  std::optional<llvm::sys::TimePoint<>> Recorded;
  /// For the vDSO.
  bool IsOfRunningKernel = false;
};

class Binary {
public:
  Binary(llvm::StringRef Path, const Build &Wanted);

  const std::string Path;

  bool isFound() const { return Code.has_value(); }
  std::string buildId() const;

  // Both take an offset in the file.
  Rule ruleAt(uint64_t Offset);
  imports::PerfSamples::Frame describe(uint64_t Offset);

private:
  std::optional<objects::Address> addressOf(uint64_t Offset) const;
  void addLines(objects::Address At, imports::PerfSamples::Frame &To);

  struct Unwinding {
    objects::Address End;
    const rewrite::Fde *Entry;
    /// Empty until they are needed.
    std::vector<rewrite::Row> Rows;
  };

  std::optional<objects::Program> Code;
  std::optional<rewrite::CallFrames> Frames;
  /// By start.
  std::map<objects::Address, Unwinding> Entries;
};

} // namespace footfall::input::perf

#endif
