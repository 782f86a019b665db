// Makes up for the thread-local storage that an audited loader does not set
// aside.

#ifndef FOOTFALL_AUDIT_STATICTLS_H
#define FOOTFALL_AUDIT_STATICTLS_H

#include "InitialStack.h"

namespace footfall::audit {

/// Call this for each library that is loaded at start-up. It may execute the
/// program again.
void makeRoomForTls(const InitialStack &Stack, const char *Library);

} // namespace footfall::audit

#endif
