// From the user's paths to a Profile.

#ifndef FOOTFALL_INPUT_LOAD_H
#define FOOTFALL_INPUT_LOAD_H

#include "profile/Profile.h"

#include "llvm/Support/Error.h"

#include <functional>

namespace footfall::input {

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
};

llvm::Expected<profile::Profile> load(const Selection &Wanted);

} // namespace footfall::input

#endif
