// The keeper's side of the timeline: from rings to chunks. All of it is for
// jobs.

#ifndef FOOTFALL_RUNTIME_TIMELINE_EVENTWRITER_H
#define FOOTFALL_RUNTIME_TIMELINE_EVENTWRITER_H

#include "output/LiveFile.h"
#include "timeline/Streams.h"

namespace footfall::rt::timeline {

/// Does a little of the work that is due. True if there is more.
bool keepUp();

/// Raises the limit of the stream's last ring above \p Position, unless events
/// have stopped for good.
void makeRoom(Ref Record, uint64_t Position);

/// Brings the header's facts up to the present.
void noteTime();

/// Before a save. \p IsLast if no later set will take what is left over.
void flush(bool IsLast);

/// Gives the set's Events chunks, after flush. Returns zero, or the negated
/// error number.
long copyChunks(ChunkSink &Out);

/// Starts a new set after the events that were flushed.
void dropSet();

/// In a new keeper, which may not have the memory that these were using.
void resetWriter();

} // namespace footfall::rt::timeline

#endif
