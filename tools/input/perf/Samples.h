// The fields of one of the kernel's sample records.

#ifndef FOOTFALL_INPUT_PERF_SAMPLES_H
#define FOOTFALL_INPUT_PERF_SAMPLES_H

#include "input/perf/PerfFile.h"
#include "input/perf/Unwinder.h"

namespace footfall::input::perf {

struct Sample {
  uint32_t Pid = 0, Tid = 0;
  uint64_t Address = 0, TimeNs = 0, Period = 0;
  /// The ids of a group's events, each with its count so far.
  llvm::SmallVector<std::pair<uint64_t, uint64_t>> Counts;
  /// From the innermost out, with the kernel's marks of context.
  std::vector<uint64_t> Chain;
  Snapshot User;
};

/// Nothing if it is too short.
std::optional<Sample> parseSample(llvm::StringRef Body,
                                  const perf_event_attr &How);

} // namespace footfall::input::perf

#endif
