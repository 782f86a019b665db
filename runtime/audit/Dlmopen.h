// Lets the agent see the libraries that dlmopen loads.

#ifndef FOOTFALL_AUDIT_DLMOPEN_H
#define FOOTFALL_AUDIT_DLMOPEN_H

#include <stdint.h>

namespace footfall::audit {

/// What a reference to \p Name should be bound to, instead of \p Definition.
uint64_t wrapIfDlmopen(const char *Name, uint64_t Definition);

/// Restores the name that the program gave. True means that the library is for
/// a namespace that does not have it, whatever the requester's has.
bool takeDlmopenMark(const char *&Name);

} // namespace footfall::audit

#endif
