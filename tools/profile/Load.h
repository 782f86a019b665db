// From the user's paths to a Profile.

#ifndef FOOTFALL_PROFILE_LOAD_H
#define FOOTFALL_PROFILE_LOAD_H

#include "profile/Profile.h"

#include "llvm/Support/Error.h"

#include <functional>

namespace footfall::profile {

struct Selection {
  /// As for findInputs.
  std::vector<std::string> Paths;

  /// Keeps each context's own edge counts, at a cost in memory, so that line
  /// counts can follow filters.
  bool KeepsFlows = false;
  /// If set, it is told how many files of how many have been read.
  std::function<void(uint64_t, uint64_t)> Tell;
};

llvm::Expected<Profile> load(const Selection &Wanted);

/// \p Pattern is an id, or a glob for a name.
bool matchesThread(llvm::StringRef Pattern, llvm::StringRef Name, uint32_t Tid);
llvm::Error noSuchThread(llvm::StringRef Pattern);

} // namespace footfall::profile

#endif
