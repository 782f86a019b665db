// How many threads were running, over the set. Only the keeper uses it.

#ifndef FOOTFALL_RUNTIME_WAITS_ACTIVITY_H
#define FOOTFALL_RUNTIME_WAITS_ACTIVITY_H

#include "arena/Arena.h"

#include "footfall/format/Waits.h"

namespace footfall::rt::activity {

/// In a new keeper.
void reset();
void clear();

/// This is added as the kernel reports it, since a brief job's place may be
/// found much later. What was added in advance can be taken back.
void addRunning(int64_t Ns);
void addWaiting(file::PartKind Cause, uint64_t Ns);

/// As in Parts.h.
void endTick(uint64_t Begin, uint64_t End, uint64_t NumRunning);

} // namespace footfall::rt::activity

#endif
