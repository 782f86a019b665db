// Divides the time at a place by its cause, and charges holders with their
// waiters'. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_WAITS_PARTS_H
#define FOOTFALL_RUNTIME_WAITS_PARTS_H

#include "measure/Samples.h"

namespace footfall::rt::parts {

/// In a new keeper.
void reset();
void clear();

/// Each follows the addition of that much to the place's Sample.
void addRunning(const Look &At, uint64_t Ns);
void addWaiting(const Look &At, file::PartKind Cause, uint64_t Ns);

void addBookkeeping(const Thread &T, uint64_t Ns);

/// What has been added since the last call was of the time from \p Begin to
/// \p End, at which so many threads were running or ready to.
void endTick(uint64_t Begin, uint64_t End, uint64_t NumRunning);

} // namespace footfall::rt::parts

#endif
