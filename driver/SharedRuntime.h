// How a link gets the shared runtime.

#ifndef FOOTFALL_DRIVER_SHAREDRUNTIME_H
#define FOOTFALL_DRIVER_SHAREDRUNTIME_H

#include "Facts.h"
#include "Installation.h"

#include <vector>

namespace footfall::driver {

/// Words for the linker itself, to go before the user's.
std::vector<std::string> sharedRuntimeOptions(const Facts &Line,
                                              const Installation &Home);

} // namespace footfall::driver

#endif
