// The chunks' headers have it all, but for the calls that were recorded twice.
// The profile counts those, which is enough if the timeline has all its calls.

#include "analysis/timeline/EventTotals.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

struct RepeatCounter : trace::Events::Ignorer {
  const profile::SlotTable &Slots;
  std::vector<trace::Id> Stack;
  uint64_t Count = 0;

  void enter(trace::Id Slot, trace::Instant) {
    Count += !Stack.empty() && Slots[Slot].repeats(Stack.back());
    Stack.push_back(Slot);
  }
  void leave(trace::Instant) { Stack.pop_back(); }
};

uint64_t countRepeats(const profile::Timeline &Line,
                      const trace::EventChunk &Chunk,
                      trace::EventReader &Reader) {
  const trace::Events *Contents = Reader.read(*Line.Events, Chunk);
  if (!Contents)
    return 0;
  RepeatCounter Counter{{}, Line.Slots};
  for (const file::OpenCall &Call : Contents->firstStack())
    Counter.Stack.push_back(Call.Slot & file::OpenCall::IdMask);
  Contents->play(Line.Facts, Counter);
  return Counter.Count;
}

/// Reads every chunk if there are few events, and otherwise an even sample.
uint64_t findRepeats(ArrayRef<const profile::Track *> Tracks, uint64_t Stride) {
  trace::EventReader Reader;
  uint64_t Count = 0, Seen = 0;
  for (const profile::Track *T : Tracks)
    for (const trace::EventChunk *Chunk : T->Chunks)
      if (Seen++ % Stride == 0)
        Count += countRepeats(*T->Of, *Chunk, Reader);
  return Count * Stride;
}

SetEvents sumSet(const profile::Set &S, ArrayRef<const profile::Track *> Tracks,
                 uint64_t Stride) {
  SetEvents Sum{.FirstBeginNs = UINT64_MAX};
  uint64_t Entries = 0, Stalled = 0;
  SmallDenseSet<Index> Threads;
  for (const profile::Track *T : Tracks) {
    for (const trace::EventChunk *Chunk : T->Chunks) {
      Entries += Chunk->Head.NumEntries;
      Stalled += Chunk->Head.StalledSteps;
    }
    if (Threads.insert(T->Thread).second) {
      Sum.FirstBeginNs = std::min(Sum.FirstBeginNs, T->beginNs());
      Sum.LastBeginNs = std::max(Sum.LastBeginNs, T->beginNs());
    }
  }
  uint64_t Repeats = S.Events->NumRepeated;
  if (Repeats && (S.Run.Time.KeepLast || !S.isComplete() || Stride == 1))
    Repeats = findRepeats(Tracks, Stride);
  Sum.Count = 2 * (Entries - std::min(Entries, Repeats));
  Sum.StalledNs = S.Events->lengthNs(Stalled);
  return Sum;
}

} // namespace

uint64_t countStoredEvents(const Profile &P) {
  uint64_t Count = 0;
  for (const profile::Track &T : P.Tracks)
    for (const trace::EventChunk *Chunk : T.Chunks)
      Count += Chunk->numEvents();
  return Count;
}

EventTotals sumEvents(const Profile &P) {
  std::vector<std::vector<const profile::Track *>> Tracks(P.Sets.size());
  for (const profile::Track &T : P.Tracks)
    Tracks[P.Threads[T.Thread].Set].push_back(&T);
  uint64_t Stride = countStoredEvents(P) / FewEvents + 1;
  EventTotals Result;
  for (auto [S, Own] : zip_equal(P.Sets, Tracks)) {
    Result.Sets.push_back(Own.empty() ? SetEvents{} : sumSet(S, Own, Stride));
    Result.Count += Result.Sets.back().Count;
    Result.StalledNs += Result.Sets.back().StalledNs;
  }
  return Result;
}

} // namespace footfall::analysis
