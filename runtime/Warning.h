// The few lines that the runtime may write to standard error.

#ifndef FOOTFALL_RUNTIME_WARNING_H
#define FOOTFALL_RUNTIME_WARNING_H

#include "Strings.h"

namespace footfall::rt {

/// Notes what standard error is. Should the program put a file of its own
/// there, nothing is written to it.
void rememberStandardError();

/// Writes "footfall: TEXT" as one line. Signals must be blocked.
void warn(Slice Text);

/// Queues a line on the first failure to write; later ones add nothing. The
/// keeper cannot print, since it does not share the program's descriptors.
void noteWriteFailure(Slice File, long Error, Slice Consequence);

/// Writes the queued line, if any. Signals must be blocked.
void flushWriteFailure();

} // namespace footfall::rt

#endif
