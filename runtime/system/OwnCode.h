// Where the runtime itself lies.

#ifndef FOOTFALL_RUNTIME_SYSTEM_OWNCODE_H
#define FOOTFALL_RUNTIME_SYSTEM_OWNCODE_H

#include "system/System.h"

namespace footfall::rt {

/// At the start: it takes a lock of the loader's, which a forked child cannot.
void findOwnCode();

/// The whole module that the runtime is in. Empty until it has been found.
Range ownCode();

/// Whether that module is the runtime and nothing else.
bool isOwnLibrary();

/// Whether it is in one of the helpers whose time is the calling probe's.
bool isInProbeHelper(uint64_t Address);

} // namespace footfall::rt

#endif
