// The timeline's two forms: raw events in each thread's rings, which are
// records of the image, and the Events chunks that they become.
// docs/file-format.md specifies both.

#ifndef FOOTFALL_FORMAT_TIMELINE_H
#define FOOTFALL_FORMAT_TIMELINE_H

#include "footfall/abi/TimelineABI.h"
#include "footfall/format/Image.h"

namespace footfall::image {

struct RawEvent {
  /// In ticks, or zero for an event that shares its neighbour's.
  uint64_t Time;
  /// The low half of a slot's address, plus an abi::EventKind.
  uint32_t Slot;
  /// The low half of the stack pointer, plus one on every other lap of the
  /// ring. It is written last, so the lap tells whether the event is there yet.
  uint32_t Stack;
};

/// Followed by its events. A thread's rings grow in size. Only its last one is
/// ever written twice.
struct alignas(16) Ring {
  /// Positions count bytes. They start at the ring's size, so that zeroed
  /// memory is of the wrong lap. The thread claims one by adding to Head, and
  /// waits unless that is below Limit.
  uint64_t Head, Limit;
  /// A power of two, and one less than that.
  uint64_t Size, Mask;
  /// The runtime's, when the thread last looked.
  uint32_t Epoch;
  /// Once there is one, positions from twice the size on are void.
  Ref Next;

  RawEvent *events() { return reinterpret_cast<RawEvent *>(this + 1); }
  const RawEvent *events() const {
    return reinterpret_cast<const RawEvent *>(this + 1);
  }
};

/// The events of one Thread record, numbered from zero.
struct Stream {
  Ref Thread, FirstRing;
  /// Those before it are in a chunk, or in an earlier set.
  uint64_t Written;
  /// Of the thread that is adding events now.
  uint32_t Tid;
};

} // namespace footfall::image

namespace footfall::file {

/// A call that has begun and not ended.
struct OpenCall {
  enum : uint32_t { IdMask = (1U << 28) - 1, IsTail = 1U << 28 };
  /// The slot's id, and the flag.
  uint32_t Slot;
  /// Only for matching it with its return.
  uint32_t Stack;
  /// In steps. Zero if it began before the oldest event that was kept.
  uint64_t Entered;
  /// The stream's, just after the entry.
  uint64_t Overhead;
};

/// An Events chunk is this, a zstd frame of calls, and a zstd frame of times.
///
/// The first frame has FirstDepth OpenCalls, outermost first, then LastDepth of
/// them, and then 32-bit tokens. A token's top four bits are a number of exits.
/// Its other bits are then the id of a slot that is entered, or a Token.
///
/// The second has a difference in steps for each exit, entry and stall, in that
/// order: one byte, or 255 and then 8 bytes. Zero stands for an event that did
/// not read the clock. A stall takes the whole of its difference.
struct EventsHeader {
  enum : uint32_t {
    /// The calls that are open at its end never get an exit.
    IsCut = 1
  };
  /// In steps. The first difference is from Begin, and End is no earlier than
  /// the last event.
  uint64_t Begin, End;
  /// The time that the profiler has taken from this stream, up to Begin. A
  /// stall adds its length. Any other event adds the Clock's TimedCost, or
  /// SharedCost if its difference is zero. A call's own time is its length,
  /// less the growth of this figure from just after its entry to just after its
  /// exit.
  uint64_t Overhead;
  uint64_t StalledSteps;
  /// The number of the stream's first raw event that is not in this chunk.
  uint64_t NextSequence;
  /// The Thread record's id, and the thread that was using it.
  uint32_t Thread, Tid;
  uint32_t NumEntries, NumExits;
  uint32_t FirstDepth, LastDepth, LeastDepth;
  uint32_t Flags;
  /// Of the first frame, compressed.
  uint32_t CallsSize;
  /// Of all the bytes before it.
  uint32_t Check;

  uint32_t computeCheck() const {
    return abi::hashName(reinterpret_cast<const char *>(this),
                         sizeof(*this) - sizeof(Check));
  }
};

enum Token : uint32_t { OnlyExits = 0, Stall = 1 };
constexpr uint32_t TokenExitShift = 28, MostExitsInToken = 15;
constexpr uint8_t LongDifference = 255;

/// Raw events in one chunk, and calls that are open at once.
constexpr uint32_t MostEventsInChunk = 1 << 16, DeepestTimeline = 1 << 21;

static_assert(sizeof(image::RawEvent) == 16 && sizeof(OpenCall) == 24 &&
              sizeof(EventsHeader) == 80);

} // namespace footfall::file

#endif
