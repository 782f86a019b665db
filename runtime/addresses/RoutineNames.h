// Names the sampled functions, and finds which module each function that was
// called is in. So a profile's functions need none of its binaries. Only the
// keeper uses it.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_ROUTINENAMES_H
#define FOOTFALL_RUNTIME_ADDRESSES_ROUTINENAMES_H

#include "arena/Arena.h"

namespace footfall::rt::routines {

/// In a new keeper.
void reset();

/// Time has been spent below a call from that Module to the name with that
/// hash.
void noteCallee(Ref Module, uint32_t NameHash);

/// Those that are new since the last call.
void name();

} // namespace footfall::rt::routines

#endif
