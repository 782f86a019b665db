// The threads' side of the timeline: their rings, and adding events to them.

#ifndef FOOTFALL_RUNTIME_TIMELINE_STREAMS_H
#define FOOTFALL_RUNTIME_TIMELINE_STREAMS_H

#include "tree/MissCache.h"

#define RING_HEAD 0
#define RING_LIMIT 8
#define RING_SIZE 16
#define RING_MASK 24
#define RING_EPOCH 32
#define RING_EVENTS 48

#ifndef __ASSEMBLER__

#include "footfall/format/EventEncoder.h"

namespace footfall::rt::timeline {

using image::Ring;

// FOOTFALL_EVENT_IN_LINE has the same numbers in it.
static_assert(__builtin_offsetof(Ring, Head) == RING_HEAD &&
              __builtin_offsetof(Ring, Limit) == RING_LIMIT &&
              __builtin_offsetof(Ring, Size) == RING_SIZE &&
              __builtin_offsetof(Ring, Mask) == RING_MASK &&
              __builtin_offsetof(Ring, Epoch) == RING_EPOCH &&
              sizeof(Ring) == RING_EVENTS);

/// A Stream record, with what only the runtime needs after the public part.
struct Stream : image::Stream {
  Ref Next, LastRing;
  /// How many events came before the last ring's first.
  uint64_t BeforeLastRing;
  /// Whether that ring will be written round and round. The thread sets it with
  /// release, and then changes neither field above.
  bool Wraps;
  /// Of the thread that it began with.
  uint32_t FirstTid;
};

/// For an event that the runtime sees itself, on the calling thread.
void record(abi::EventKind What, const Slot *Of, uint64_t StackPointer);

/// The calling thread's function, whose return address is at \p Frame, is over.
extern "C" void footfallDepart(uint64_t Frame);

void noteThreadEnd();

/// Follows the recording switch. It needs a keeper::Turn.
void setOn(bool On);

/// No more events, whatever the switch says.
void shutDown();

/// The same, before the end of the run. What is in the rings stays there, for a
/// reader of the live file.
void stopForGood();

/// The calling task is not the one that had its ring.
void forgetRing();

/// In a forked child, whose rings have not been copied.
void resetInChild();

} // namespace footfall::rt::timeline

#endif
#endif
