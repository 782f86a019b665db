// How the user names a thread.

#ifndef FOOTFALL_PROFILE_THREADMATCH_H
#define FOOTFALL_PROFILE_THREADMATCH_H

#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

namespace footfall::profile {

/// \p Pattern is an id, or a glob for a name.
inline bool matchesThread(llvm::StringRef Pattern, llvm::StringRef Name,
                          uint32_t Tid) {
  if (Pattern == Name || Pattern == std::to_string(Tid))
    return true;
  std::optional<llvm::GlobPattern> Glob =
      llvm::expectedToOptional(llvm::GlobPattern::create(Pattern));
  return Glob && Glob->match(Name);
}

inline llvm::Error noSuchThread(llvm::StringRef Pattern) {
  return llvm::createStringError("no thread matches '" + Pattern +
                                 "'; list them with 'footfall report --view "
                                 "threads'");
}

} // namespace footfall::profile

#endif
