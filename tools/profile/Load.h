// From the user's paths to a Profile.

#ifndef FOOTFALL_PROFILE_LOAD_H
#define FOOTFALL_PROFILE_LOAD_H

#include "profile/Profile.h"

#include "llvm/Support/Error.h"

namespace footfall::profile {

struct Selection {
  /// As for findInputs.
  std::vector<std::string> Paths;
  /// Thread ids, or globs for names. Empty for all.
  std::vector<std::string> Threads;
};

llvm::Expected<Profile> load(const Selection &Wanted);

} // namespace footfall::profile

#endif
