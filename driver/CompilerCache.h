// Keeps a compiler cache from returning an object that was built with other
// probes.

#ifndef FOOTFALL_DRIVER_COMPILERCACHE_H
#define FOOTFALL_DRIVER_COMPILERCACHE_H

#include "Facts.h"
#include "Installation.h"

#include <vector>

namespace footfall::driver {

/// More options for clang; none unless a cache may be running the wrapper. \p
/// Added is what the wrapper adds to \p Line otherwise.
std::vector<std::string> cacheOptions(const Facts &Line,
                                      llvm::ArrayRef<std::string> Added,
                                      const Installation &Home);

bool isUnderCcache();

/// A line that changes with anything of the wrapper's that an object depends
/// on.
std::string versionFor(const Facts &Line, llvm::ArrayRef<std::string> Added,
                       const Installation &Home);

/// To print before clang runs.
struct CacheText {
  std::string Output, Error;
};
CacheText cacheText(const Facts &Line, llvm::ArrayRef<std::string> Added,
                    llvm::ArrayRef<std::string> Given,
                    const Installation &Home);

} // namespace footfall::driver

#endif
