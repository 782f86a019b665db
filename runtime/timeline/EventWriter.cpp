// When every event is kept, chunks go to the end of the live file as the rings
// fill, and a save copies them. A ring's places are given back only once their
// chunk is there, so a kill at any moment loses nothing.
//
// A flight recorder's rings are simply overwritten, and are encoded only for a
// save. To notice a slow call, the keeper has to follow their events too.

#include "timeline/EventWriter.h"
#include "arena/Mirror.h"
#include "arena/SearchTree.h"
#include "measure/Recording.h"
#include "output/Compressor.h"
#include "output/LiveFile.h"
#include "process/Options.h"
#include "timeline/Clock.h"
#include "timeline/SlowCalls.h"
#include "x86_64/Processor.h"

using footfall::image::RawEvent;
using footfall::image::RingReader;

namespace footfall::rt::timeline {
namespace {

/// A thread may fill this many places after its limit has been lowered.
constexpr uint64_t Overrun = 16;
/// So few events after an empty place are a signal handler's, and can wait.
constexpr uint64_t MostLeftOver = 64;

struct Progress {
  bool HasBegun, IsMappedIn;
  image::StreamState State;
  /// Where the set that is being saved ends.
  uint64_t Saved;
  Buffer OpenCalls;
};
using Followed = Mirror<Stream, Progress>::Entry;

Mirror<Stream, Progress> Streams;
Buffer Tokens, Times, Packed, OpenAtSave;
Compressor Zstd;
uint64_t NextFit, NextRound;
/// Some streams, by their records.
Followed *Recent[4096];

bool keepsLast() { return options().KeepLast; }
bool hasStopped() { return arena::header().Losses & file::EventsStopped; }

Followed *firstStream() {
  Followed *First = Streams.refresh(arena::roots().Streams);
  for (Followed *S = First; S && !S->HasBegun; S = S->Next) {
    S->State.Tid = S->Of->FirstTid;
    S->HasBegun = true;
  }
  return First;
}

struct Store {
  Buffer &Open;
  file::OpenCall *calls(uint32_t N) { return Open.reserve<file::OpenCall>(N); }
  static uint32_t *tokens(uint64_t N) { return Tokens.reserve<uint32_t>(N); }
  static uint8_t *times(uint64_t N) { return Times.reserve<uint8_t>(N); }
  static void noteLongCall(uint32_t Id) { slow::noteCall(Id); }
};
using Encoder = image::EventEncoder<Store>;

class Encoding {
public:
  Encoding(const Stream &S, image::StreamState &State, Buffer &Open)
      : In(arena::view(), S), Memory{Open},
        Events(arena::header(), In, State, Memory) {}
  const RingReader In;
  Store Memory;
  Encoder Events;
};

bool isEmpty(const file::EventsHeader &Head) {
  return !Head.NumEntries && !Head.FirstDepth;
}

/// Empty when memory has run out.
Slice pack(const Stream &S, Encoder::Chunk &Chunk) {
  constexpr uint64_t Start =
      sizeof(file::ChunkHeader) + sizeof(file::EventsHeader);
  uint64_t First =
      Zstd.compress(Chunk.Calls, Compressor::Effort::Quick, Packed, Start);
  uint64_t Second = Zstd.compress(Chunk.Times, Compressor::Effort::OnlyEntropy,
                                  Packed, Start + First);
  if (!First || !Second)
    return {};
  Chunk.Head.Thread = S.Thread / image::Alignment;
  Chunk.Head.CallsSize = First;
  Chunk.Head.Check = Chunk.Head.computeCheck();
  auto Header = file::ChunkHeader::make(file::Chunk::Events,
                                        sizeof(Chunk.Head) + First + Second);
  __builtin_memcpy(Packed.data(), &Header, sizeof(Header));
  __builtin_memcpy(Packed.data() + sizeof(Header), &Chunk.Head,
                   sizeof(Chunk.Head));
  return {Packed.data(), Start + First + Second};
}

Ring *wrappingRing(const Stream &S) {
  return __atomic_load_n(&S.Wraps, __ATOMIC_ACQUIRE)
             ? arena::at<Ring>(S.LastRing)
             : nullptr;
}

/// Lets the thread write over what the keeper has finished with.
void raiseLimit(Followed &S) {
  Ring *R = wrappingRing(*S.Of);
  if (!R)
    return;
  uint64_t Done = keepsLast() ? S.State.Sequence : S.Of->Written;
  uint64_t Read =
      R->Size + (larger(Done, S.Of->BeforeLastRing) - S.Of->BeforeLastRing) *
                    sizeof(RawEvent);
  // Most of the ring must still be there when a slow call is noticed.
  uint64_t Limit = !keepsLast()        ? Read + R->Size
                   : slow::isWatched() ? larger(Read + R->Size / 4, 2 * R->Size)
                                       : UINT64_MAX;
  // Release: the places have been read.
  __atomic_store_n(&R->Limit, Limit, __ATOMIC_RELEASE);
}

/// A thread that writes to a line which another core has read waits for that
/// core, and on some machines that doubles its run time. A line that no cache
/// holds is fetched ahead instead.
void evict(const RingReader &In, uint64_t From, uint64_t Until) {
  while (From < Until) {
    RingReader::Run Read = In.runAt(From);
    Read.Count = smaller(Read.Count, Until - From);
    evictFromCaches(Read.Events, Read.Count * sizeof(RawEvent));
    From += Read.Count;
  }
}

enum class Holes : uint8_t { Wait, Skip };

/// Reads on while at least \p Least events are there, for \p Most at most.
/// Returns how many are left.
uint64_t consume(Followed &S, uint64_t Least, uint64_t Most, Holes What) {
  uint64_t Left = RingReader(arena::view(), *S.Of).end() - S.State.Sequence;
  if (hasStopped() || Left < Least || (keepsLast() && !slow::isWatched()))
    return 0;
  Encoding Now(*S.Of, S.State, S.OpenCalls);
  if (slow::isWatched())
    Now.Events.Patience = clock::stepsIn(options().SlowNs);
  uint64_t From = S.State.Sequence, Until = From + smaller(Left, Most);
  for (Encoder::Chunk Chunk;
       Now.Events.next(Until, What == Holes::Skip, Chunk);) {
    if (keepsLast())
      continue;
    if (!isEmpty(Chunk.Head))
      if (Slice Bytes = pack(*S.Of, Chunk);
          Bytes.empty() || !live::appendEvents(Bytes)) {
        stopForGood();
        return 0;
      }
    S.Of->Written = S.State.Sequence;
  }
  evict(Now.In, From, S.State.Sequence);
  return Now.In.end() - S.State.Sequence;
}

/// Spares a busy thread the page faults of its first lap.
void mapIn(Followed &S) {
  const Ring *R = S.IsMappedIn || keepsLast() ? nullptr : wrappingRing(*S.Of);
  if (!R)
    return;
  S.IsMappedIn = true;
  systemCall(SYS_madvise, addressOf(R) / PageSize * PageSize, R->Size,
             MADV_POPULATE_WRITE);
}

uint64_t batchSize(const Followed &S) {
  const Ring *R = wrappingRing(*S.Of);
  return keepsLast() ? 1
         : R         ? smaller<uint64_t>(R->Size / sizeof(RawEvent) / 2,
                                         file::MostEventsInChunk)
                     : file::MostEventsInChunk;
}

/// The newest events of one stream, which are not overwritten meanwhile.
void copyLast(Followed &S, ChunkSink &Out) {
  if (Ring *R = wrappingRing(*S.Of))
    __atomic_store_n(
        &R->Limit,
        smaller(R->Limit, larger(__atomic_load_n(&R->Head, __ATOMIC_RELAXED),
                                 2 * R->Size)),
        __ATOMIC_SEQ_CST);
  image::StreamState State{.Tid = S.Of->Tid};
  Encoding Now(*S.Of, State, OpenAtSave);
  uint64_t Oldest = Now.In.begin() ? Now.In.begin() + Overrun : 0;
  State.Sequence = larger(Oldest, S.Of->Written);
  S.Saved = Now.In.end();
  if (State.Sequence)
    Now.Events.openEnclosingCalls(S.Saved);
  for (Encoder::Chunk Chunk; Now.Events.next(S.Saved, /*IsFinal=*/true, Chunk);)
    if (Slice Bytes = isEmpty(Chunk.Head) ? "" : pack(*S.Of, Chunk);
        !Bytes.empty())
      Out.putChunk(Bytes);
  raiseLimit(S);
}

} // namespace

void noteTime() {
  if (!clock::isChosen())
    return;
  file::TimelineFacts &Time = clock::facts();
  uint64_t Now = clock::readSteps();
  Time.KeepLast = options().KeepLast;
  if (recording::isOn())
    Time.End = Now;
  if (Now >= NextFit) {
    clock::fit();
    NextFit = Now + (Now - Time.Origin) / 8;
  }
}

bool keepUp() {
  // Each job wakes the keeper, and thousands of threads may be asking for room.
  constexpr uint64_t IntervalPerStream = Microsecond;
  uint64_t Now = arena::roots().Streams ? readClock() : 0;
  if (Now < NextRound)
    return false;
  bool HasMore = false;
  NextRound = Now;
  for (Followed *S = firstStream(); S; S = S->Next) {
    NextRound += IntervalPerStream;
    mapIn(*S);
    uint64_t Before = S->State.Sequence, Batch = batchSize(*S);
    uint64_t Left = consume(*S, Batch, file::MostEventsInChunk, Holes::Wait);
    HasMore |= Left >= file::MostEventsInChunk && S->State.Sequence != Before;
    raiseLimit(*S);
    slow::saveIfNoticed();
  }
  NextRound = HasMore ? 0 : NextRound;
  return HasMore;
}

void makeRoom(Ref Record, uint64_t Position) {
  Followed *&Found =
      Recent[(mixHash(Record) >> 32) % (sizeof(Recent) / sizeof(Followed *))];
  if (!Found || arena::refOf(Found->Of) != Record)
    Found = firstStream();
  while (Found && arena::refOf(Found->Of) != Record)
    Found = Found->Next;
  if (!Found)
    return;
  Followed &S = *Found;
  const Ring &R = *arena::at<Ring>(S.Of->LastRing);
  raiseLimit(S);
  for (Holes What = Holes::Wait; R.Limit <= Position && !hasStopped();) {
    uint64_t Before = S.State.Sequence;
    consume(S, 1, What == Holes::Wait ? file::MostEventsInChunk : 1, What);
    slow::saveIfNoticed();
    raiseLimit(S);
    bool HasMoved = S.State.Sequence != Before;
    if (What == Holes::Skip && !HasMoved)
      stopForGood();
    // A handler has filled the whole ring since it interrupted a probe.
    else if (What == Holes::Skip)
      arena::noteLoss(file::EventsDropped);
    What = HasMoved ? Holes::Wait : Holes::Skip;
  }
}

void flush(bool IsLast) {
  NextFit = 0;
  for (Followed *S = firstStream(); S; S = S->Next) {
    if (consume(*S, 1, UINT64_MAX, Holes::Wait) > (IsLast ? 0 : MostLeftOver))
      consume(*S, 1, UINT64_MAX, Holes::Skip);
    raiseLimit(*S);
    S->Saved =
        keepsLast() ? RingReader(arena::view(), *S->Of).end() : S->Of->Written;
  }
  noteTime();
}

long copyChunks(ChunkSink &Out) {
  if (!keepsLast())
    return live::readEvents(Packed, Out);
  for (Followed *S = firstStream(); S; S = S->Next)
    copyLast(*S, Out);
  return 0;
}

void resetWriter() {
  Streams = {};
  NextRound = 0;
  for (Followed *&Each : Recent)
    if (Each)
      Each = nullptr;
  Tokens = Times = Packed = OpenAtSave = {};
  Zstd = {};
}

void dropSet() {
  for (Followed *S = firstStream(); S; S = S->Next)
    S->Of->Written = S->Saved;
  live::dropEvents();
  clock::facts().Begin = clock::facts().End;
  slow::forgetNotice();
}

} // namespace footfall::rt::timeline
