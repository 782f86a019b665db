// Where gprof would find a profile's functions in an executable.

#ifndef FOOTFALL_EXPORT_ADDRESSES_H
#define FOOTFALL_EXPORT_ADDRESSES_H

#include "profile/Profile.h"

#include "llvm/Support/Error.h"

namespace footfall::exports {

struct Addresses {
  /// As in the file. Zero for a function that gprof would not know.
  std::vector<uint64_t> OfFunction;
  /// Zero in a library.
  uint64_t Entry = 0;
};

/// It is an error if the file at \p Path is none of the profile's modules.
llvm::Expected<Addresses> findAddresses(const profile::Profile &P,
                                        llvm::StringRef Path);

} // namespace footfall::exports

#endif
