// Takes up each stream where the runtime's writer left off, with the runtime's
// own encoder.

#include "trace/Rings.h"

#include "footfall/format/EventEncoder.h"

#include <map>

using namespace llvm;

namespace footfall::trace {
namespace {

/// In a ring that has wrapped, a thread may have begun to overwrite these.
constexpr uint64_t DoubtfulEvents = 16;

class RingEncoder {
public:
  RingEncoder(const image::View &Image, uint64_t ImageSize, EventIndex &Index)
      : Image(Image), Index(Index),
        Allowance(ImageSize / sizeof(image::RawEvent)) {
    for (const EventChunk &Chunk : Index.Chunks)
      LastChunks.insert_or_assign(Chunk.Head.Thread, Chunk);
  }

  bool encode(const image::Stream &Stream) {
    image::RingReader In(Image, Stream);
    uint32_t Thread = Stream.Thread / image::Alignment;
    const image::Header &Facts = Image.header();
    auto Last = LastChunks.find(Thread);
    // Otherwise the stream's first events may belong to an earlier set.
    bool WritesAll = Facts.TailAt && !Facts.EventsAt;
    image::StreamState State{.Sequence = WritesAll ? 0 : Stream.Written,
                             .Tid = Stream.Tid};
    if (Last != LastChunks.end() && !resume(Last->second, State))
      return false;
    // The writer passes over events that begin and end no call. Any others that
    // it has finished with and that are in no chunk were cut from the file.
    if (State.Sequence < std::min(Stream.Written, In.begin())) {
      if (State.Depth || Last == LastChunks.end())
        return false;
      State.Sequence = Stream.Written;
    }
    bool IsOverwritten = State.Sequence < In.begin();
    if (IsOverwritten)
      State = {.Sequence = In.begin() + DoubtfulEvents,
               .Overhead = State.Overhead,
               .Tid = Stream.Tid};
    if (State.Sequence >= In.end())
      return true;
    // Streams that shared a ring would make a small file into a huge one.
    if (In.end() - State.Sequence > Allowance)
      return false;
    Allowance -= In.end() - State.Sequence;

    image::EventEncoder Encoder(Facts, In, State, Memory);
    if (IsOverwritten || (State.Sequence && Last == LastChunks.end()))
      Encoder.openEnclosingCalls(In.end());
    size_t First = Index.Chunks.size();
    uint32_t Guess = State.Tid;
    bool IsGuessing = true;
    for (decltype(Encoder)::Chunk Out; Encoder.next(In.end(), true, Out);) {
      // Only a handover says whose the events before it were.
      if (IsGuessing && (Out.Head.Tid != Guess || State.Tid != Guess)) {
        IsGuessing = false;
        for (EventChunk &Earlier : drop_begin(Index.Chunks, First))
          Earlier.Head.Tid = Out.Head.Tid;
      }
      Out.Head.Thread = Thread;
      Out.Head.CallsSize = Out.Calls.Size;
      Index.Chunks.push_back(
          {Out.Head, Index.Memory.size(),
           static_cast<uint32_t>(Out.Calls.Size + Out.Times.Size), true});
      Index.Memory.append(Out.Calls.Data, Out.Calls.Size);
      Index.Memory.append(Out.Times.Data, Out.Times.Size);
    }
    return true;
  }

private:
  bool resume(const EventChunk &Last, image::StreamState &State) {
    const Events *Contents = Reader.read(Index, Last);
    if (!Contents)
      return false;
    Instant End = Contents->play(Image.header().Time, Events::Ignorer());
    State.Sequence = Last.Head.NextSequence;
    State.Time = End.Time;
    State.Overhead = End.Overhead;
    if (Last.isCut())
      return true;
    State.Tid = Last.Head.Tid;
    State.Depth = Last.Head.LastDepth;
    copy(Contents->lastStack(), Memory.calls(State.Depth));
    return true;
  }

  const image::View &Image;
  EventIndex &Index;
  uint64_t Allowance;
  std::map<uint32_t, EventChunk> LastChunks;
  EventReader Reader;
  EncoderMemory Memory;
};

} // namespace

bool encodeRings(const image::View &Image, uint64_t ImageSize,
                 EventIndex &Index) {
  RingEncoder Encoder(Image, ImageSize, Index);
  bool Sound = true;
  Image.forEach<image::Stream>(image::Kind::Stream,
                               [&](image::Ref, const image::Stream &Stream) {
                                 Sound &= Encoder.encode(Stream);
                               });
  return Sound;
}

} // namespace footfall::trace
