// Samples the addresses at which threads run, through perf_event_open. The
// cursor says how much time each context has, and these say where within it.
// All but the first two functions are the keeper's.

#ifndef FOOTFALL_RUNTIME_ADDRESSES_ADDRESSSAMPLER_H
#define FOOTFALL_RUNTIME_ADDRESSES_ADDRESSSAMPLER_H

#include "addresses/Hits.h"
#include "system/ProcFs.h"
#include "tree/Threads.h"

namespace footfall::rt::addresses {

/// In a new thread or child: waits until it is being sampled, unless many have
/// come before it. Signals must be blocked.
void awaitSampling();
void noteFork();

/// In a new keeper.
void reset();

/// \p T is waiting for a job, and is about to go on.
void noteCaller(Thread &T);
/// \p T has run since it was last seen.
void noteRunning(Thread &T, const Schedule &Seen, uint64_t Now);

/// Of a thread that is blocked.
void unwind(hits::Stack &Into, const BlockedCall &At);

/// Takes in the samples so far.
void drain(uint64_t Now);
/// That, and what has been counted since them. For the end of a set, and for a
/// start or a stop.
void settle();
/// The kernel's counts then have the next program's in them.
void settleAfterExec();
/// Now and then.
void doChores(uint64_t Now);

} // namespace footfall::rt::addresses

#endif
