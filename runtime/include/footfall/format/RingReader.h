// Reads one stream's raw events in order, while its thread may be adding more.
// Nothing in the image is trusted.

#ifndef FOOTFALL_FORMAT_RINGREADER_H
#define FOOTFALL_FORMAT_RINGREADER_H

#include "footfall/format/ImageView.h"
#include "footfall/format/Timeline.h"

namespace footfall::image {

class RingReader {
public:
  RingReader(const View &Image, const Stream &Of) {
    for (Ref R = Of.FirstRing; R && NumRings != MostRings;) {
      const Ring *Next = Image.get<Ring>(R);
      if (!Next || Next->Size < sizeof(RawEvent) || Next->Size >> 31 ||
          (Next->Size & (Next->Size - 1)) ||
          !Image.get<RawEvent>(R + sizeof(Ring) + Next->Size -
                               sizeof(RawEvent)) ||
          R + sizeof(Ring) + Next->Size > UINT32_MAX)
        break;
      // Acquire: the next ring is complete, and this one is full.
      R = __atomic_load_n(&Next->Next, __ATOMIC_ACQUIRE);
      uint64_t Head = __atomic_load_n(&Next->Head, __ATOMIC_RELAXED);
      uint64_t Limit =
          R ? 2 * Next->Size : __atomic_load_n(&Next->Limit, __ATOMIC_RELAXED);
      // A flight recorder's limit is lowered while it is saved.
      uint64_t Used = (Head < Limit ? Head : Limit) - Next->Size;
      Rings[NumRings++] = {Next, End, Next->Size / sizeof(RawEvent)};
      End += static_cast<int64_t>(Used) < 0 ? 0 : Used / sizeof(RawEvent);
    }
  }

  /// One more than the number of the newest event that has been claimed.
  uint64_t end() const { return End; }

  /// The number of the oldest that has not been overwritten.
  uint64_t begin() const {
    if (!NumRings)
      return 0;
    const Span &Last = Rings[NumRings - 1];
    return End - Last.First > Last.Capacity ? End - Last.Capacity : 0;
  }

  /// Events that lie together, and what their lap bit has to be.
  struct Run {
    const RawEvent *Events;
    uint64_t Count;
    uint32_t Lap;
  };
  /// \p Sequence is from begin to before end.
  Run runAt(uint64_t Sequence) const {
    uint32_t I = NumRings - 1;
    while (Rings[I].First > Sequence)
      --I;
    const Span &In = Rings[I];
    uint64_t Offset = Sequence - In.First, Index = Offset % In.Capacity;
    uint64_t Room = In.Capacity - Index, Left = End - Sequence;
    return {In.Of->events() + Index, Room < Left ? Room : Left,
            static_cast<uint32_t>(~(Offset / In.Capacity) & 1)};
  }

private:
  static constexpr uint32_t MostRings = 8;
  struct Span {
    const Ring *Of;
    uint64_t First, Capacity;
  };
  Span Rings[MostRings];
  uint32_t NumRings = 0;
  uint64_t End = 0;
};

} // namespace footfall::image

#endif
