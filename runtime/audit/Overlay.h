// Puts the instrumented copy of the executable in the original's place.

#ifndef FOOTFALL_AUDIT_OVERLAY_H
#define FOOTFALL_AUDIT_OVERLAY_H

#include "InitialStack.h"

namespace footfall::audit {

/// Starts the loader again, on \p Copy. Returns only if it cannot, with the
/// reason; the original is then still fit to run.
const char *overlayProgram(const InitialStack &Stack, const char *Copy);

/// Whether overlayProgram started this loader. It says so only once.
bool takeOverlayMark(const InitialStack &Stack);

} // namespace footfall::audit

#endif
