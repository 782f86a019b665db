// How one copy of the runtime tells another where its interface is.

#ifndef FOOTFALL_RUNTIME_LINKING_INTERFACE_H
#define FOOTFALL_RUNTIME_LINKING_INTERFACE_H

#include "system/System.h"

#include "footfall/abi/ProbeABI.h"

#define FOOTFALL_LOCATE FOOTFALL_ABI_SYMBOL(locate)
#define FOOTFALL_CONFINE FOOTFALL_ABI_SYMBOL(confine)

// An executable may export nothing, so it has a note too. That holds the signed
// 32-bit distance from itself to locate.
#define FOOTFALL_NOTE_OWNER FOOTFALL_LOCATE
#define FOOTFALL_NOTE_TYPE 0

namespace footfall::rt {

/// The address of a function of the probe ABI or the API, or the distance from
/// the thread pointer to a variable of theirs. Zero for any other name. It
/// works in an executable that the loader has yet to relocate.
FOOTFALL_EXPORT uint64_t locate(const char *Name) asm(FOOTFALL_LOCATE);

/// Makes one of the system calls in Confinement.cpp. A later copy leaves that
/// to the first.
FOOTFALL_EXPORT long confine(long Number,
                             const long *Arguments) asm(FOOTFALL_CONFINE);
inline decltype(&confine) FirstCopysConfine;

} // namespace footfall::rt

#endif
