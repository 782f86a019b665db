// What --footfall-heap adds to a link.

#ifndef FOOTFALL_DRIVER_HEAPOPTIONS_H
#define FOOTFALL_DRIVER_HEAPOPTIONS_H

#include "Facts.h"
#include "Installation.h"

namespace footfall::driver {

/// The linker's words. With \p MayWrap, they also cover an allocator that is
/// linked into the executable. \p HasCxx says that the C++ library is linked.
std::vector<std::string> heapOptions(const Facts &Line,
                                     const Installation &Home, bool MayWrap,
                                     bool HasCxx);

} // namespace footfall::driver

#endif
