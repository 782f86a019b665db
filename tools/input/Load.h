// From the user's paths to a Profile.

#ifndef FOOTFALL_INPUT_LOAD_H
#define FOOTFALL_INPUT_LOAD_H

#include "profile/Profile.h"
#include "trace/Interval.h"
#include "trace/Source.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace footfall::input {

/// Whose sampled addresses get their lines. That takes their DWARF.
enum class Lines : uint8_t {
  None,
  /// All but the system's libraries', whose debug files are slow to expand.
  Own,
  All,
};

/// The copies of those that have been read, by path.
using Pipes = llvm::StringMap<std::shared_ptr<trace::Source>>;

struct Selection {
  /// As for findInputs.
  std::vector<std::string> Paths;
  /// Keeps each context's own edge counts, at a cost in memory, so that line
  /// counts can follow filters.
  bool KeepsFlows = false;
  /// If set, it is told how much of how much has been read.
  std::function<void(uint64_t, uint64_t)> Tell;
  /// The programs that wrote any gmon.out files. They may also be among Paths.
  std::vector<std::string> Executables;
  /// As in imports::Hints.
  std::string Event;
  Lines TimedLines = Lines::None;
  /// For profiles that are to be compared, unless they all can leave it out.
  bool KeepsProbeTime = false;
  /// If set, a pipe can be read again.
  Pipes *Copies = nullptr;
  /// If set, only what has been recorded since the last load with it is kept.
  trace::Intervals *Since = nullptr;
};

llvm::Expected<profile::Profile> load(const Selection &Wanted);

} // namespace footfall::input

#endif
