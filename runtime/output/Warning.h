// The few lines that the runtime may write to standard error.

#ifndef FOOTFALL_RUNTIME_OUTPUT_WARNING_H
#define FOOTFALL_RUNTIME_OUTPUT_WARNING_H

#include "system/Strings.h"

namespace footfall::rt {

/// Notes what standard error is. Should the program put a file of its own
/// there, nothing is written to it.
void rememberStandardError();

/// Writes "footfall: TEXT" as one line. Signals must be blocked.
void warn(Slice Text);

/// On its way from the keeper, which has none of the program's descriptors.
struct WriteFailure {
  /// It becomes Queued with release, after the rest.
  enum Stage : uint8_t { None, Queued, Reported } State;
  int Error;
  Path File;
  String<64> Consequence;
};

/// Queues a line on the first failure to write; later ones add nothing.
void noteWriteFailure(Slice File, long Error, Slice Consequence);

/// Writes the queued line, if any. It needs a keeper::Turn.
void flushWriteFailure();

} // namespace footfall::rt

#endif
