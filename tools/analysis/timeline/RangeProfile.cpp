// Each chunk starts with the calls that are open, so any choice of chunks can
// be played into one tree. A long range gets a systematic sample of them. A
// chunk's chance is its share of the events or of the time, so that neither a
// busy stretch nor a long wait is missed, and its figures are divided by it.

#include "analysis/timeline/RangeProfile.h"
#include "profile/Preorder.h"

#include "llvm/ADT/DenseMap.h"

#include <cmath>

using namespace llvm;
using footfall::trace::EventChunk;
using footfall::trace::Instant;

namespace footfall::analysis {
namespace {

/// A context of the result. Scaling makes its figures fractional.
struct Path {
  Index Parent, Function, Thread;
  double Calls = 0, SelfNs = 0;
};

struct Weights {
  double Calls = 1, Time = 1;
};

class PathTree {
public:
  std::vector<Path> Paths;

  Index top(Index Thread) { return find(None, Thread, {None, None, Thread}); }
  Index child(Index Parent, Index Function) {
    return find(Parent, Function, {Parent, Function, Paths[Parent].Thread});
  }

private:
  Index find(Index Parent, Index Step, Path New) {
    auto [It, IsNew] = Known.try_emplace({Parent, Step}, Paths.size());
    if (IsNew)
      Paths.push_back(New);
    return It->second;
  }

  DenseMap<std::pair<Index, Index>, Index> Known;
};

class ChunkPlayer : public trace::Events::Ignorer {
public:
  ChunkPlayer(const profile::Track &In, TimeRange Range, Weights Scale,
              PathTree &Tree)
      : Line(*In.Of), Range(Range), Scale(Scale), Tree(Tree),
        NsPerTick(std::ldexp(static_cast<double>(Line.Facts.Rate),
                             -int{file::RateBits + file::OverheadBits})),
        Stack{{UINT32_MAX, Tree.top(In.Thread)}} {}

  void play(const EventChunk &Chunk, const trace::Events &Contents,
            uint64_t Until) {
    for (const file::OpenCall &Call : Contents.firstStack())
      push(Call.Slot & file::OpenCall::IdMask);
    Last = {Chunk.Head.Begin, Chunk.Head.Overhead};
    LastNs = Line.timeNs(Last.Time);
    Instant End = Contents.play(Line.Facts, *this);
    advance({std::max(End.Time, Until), End.Overhead});
  }

  void enter(trace::Id Slot, Instant Now) {
    advance(Now);
    if (push(Slot) && LastNs >= Range.FromNs && LastNs < Range.ToNs)
      Tree.Paths[Stack.back().At].Calls += Scale.Calls;
  }
  void leave(Instant Now) {
    advance(Now);
    Stack.pop_back();
  }

private:
  struct Frame {
    trace::Id Slot;
    Index At;
  };

  /// Returns whether it is a call of its own.
  bool push(trace::Id Slot) {
    Frame Outer = Stack.back();
    profile::SlotTable::Callee Callee = Line.Slots[Slot];
    bool IsCall = Callee.Function != None && !Callee.repeats(Outer.Slot);
    Stack.push_back(
        {Slot, IsCall ? Tree.child(Outer.At, Callee.Function) : Outer.At});
    return IsCall;
  }

  /// The probes' cost is an estimate, so one step can come out below zero. It
  /// is only the sums that are cut off there.
  void advance(Instant Now) {
    uint64_t NowNs = Line.timeNs(Now.Time);
    if (NowNs >= Range.FromNs && LastNs < Range.ToNs) {
      double Ns =
          NsPerTick *
          static_cast<int64_t>(((Now.Time - Last.Time) << file::OverheadBits) -
                               (Now.Overhead - Last.Overhead));
      if (LastNs < Range.FromNs || NowNs > Range.ToNs)
        Ns = Ns *
             (std::min(NowNs, Range.ToNs) - std::max(LastNs, Range.FromNs)) /
             (NowNs - LastNs);
      Tree.Paths[Stack.back().At].SelfNs += Scale.Time * Ns;
    }
    Last = Now;
    LastNs = NowNs;
  }

  const profile::Timeline &Line;
  TimeRange Range;
  Weights Scale;
  PathTree &Tree;
  double NsPerTick;
  SmallVector<Frame, 64> Stack;
  Instant Last{};
  uint64_t LastNs = 0;
};

struct Piece {
  const profile::Track *In;
  const EventChunk *Chunk;
  /// The step up to which its last stack lasts.
  uint64_t Until;
  uint64_t NsInRange;
  Weights Scale;
};

std::vector<Piece> findPieces(const Profile &P, TimeRange Range) {
  std::vector<Piece> Pieces;
  for (const profile::Track &T : P.Tracks)
    for (const EventChunk *const &Chunk : chunksIn(T, Range)) {
      uint64_t Until =
          &Chunk == &T.Chunks.back() ? T.End : (&Chunk)[1]->Head.Begin;
      uint64_t From = std::max(T.Of->timeNs(Chunk->Head.Begin), Range.FromNs);
      uint64_t To = std::min(T.Of->timeNs(Until), Range.ToNs);
      Pieces.push_back({&T, Chunk, Until, To - std::min(From, To)});
    }
  return Pieces;
}

/// Returns whether it dropped any.
bool sample(std::vector<Piece> &Pieces, uint64_t MostEvents) {
  auto Add = [](Weights &Sum, const Piece &Each, double Times = 1) {
    Sum.Calls += Times * Each.Chunk->numEvents();
    Sum.Time += Times * Each.NsInRange;
  };
  Weights All{0, 1};
  for (const Piece &Each : Pieces)
    Add(All, Each);
  if (All.Calls <= MostEvents)
    return false;

  double NumWanted =
      1 + static_cast<double>(MostEvents) / file::MostEventsInChunk;
  double Owed = 0.5;
  // Of the chunks that were left to chance: their sums, and the sample's guess.
  Weights Actual{0, 0}, Guessed{0, 0};
  std::vector<Piece> Kept;
  for (Piece Each : Pieces) {
    double Chance =
        NumWanted *
        (Each.Chunk->numEvents() / All.Calls + Each.NsInRange / All.Time) / 2;
    if (Chance < 1) {
      Add(Actual, Each);
      if ((Owed += Chance) < 1)
        continue;
      Owed -= 1;
      Each.Scale = {1 / Chance, 1 / Chance};
      Add(Guessed, Each, 1 / Chance);
    }
    Kept.push_back(Each);
  }
  // The headers give the true sums, which takes most of the error out.
  for (Piece &Each : Kept)
    if (Each.Scale.Calls != 1) {
      Each.Scale.Calls *= Actual.Calls / std::max(1.0, Guessed.Calls);
      Each.Scale.Time *= Actual.Time / std::max(1.0, Guessed.Time);
    }
  return std::exchange(Pieces, Kept).size() != Kept.size();
}

void addContexts(ArrayRef<Path> Paths, Profile &Out) {
  // A chunk's calls before and after the range have made paths too.
  std::vector<bool> IsUsed(Paths.size());
  for (size_t I = Paths.size(); I-- != 0;) {
    const Path &Each = Paths[I];
    IsUsed[I] = IsUsed[I] || Each.Calls != 0 || Each.SelfNs >= 0.5;
    if (IsUsed[I] && Each.Parent != None)
      IsUsed[Each.Parent] = true;
  }
  profile::ValueTable Own;
  for (auto [I, Each] : enumerate(Paths)) {
    Out.Contexts.push_back({Each.Parent, Each.Function, Each.Thread});
    if (Each.Parent == None || !IsUsed[I])
      continue;
    uint64_t Calls = Own.at(I, metric::Calls) = std::llround(Each.Calls);
    Own.at(I, metric::Time) = std::llround(std::max(0.0, Each.SelfNs));
    Out.Calls.push_back({Each.Parent, static_cast<Index>(I), {}, Calls});
  }
  profile::putInPreorder(Out, std::move(Own));
}

} // namespace

ArrayRef<const EventChunk *> chunksIn(const profile::Track &In,
                                      TimeRange Range) {
  ArrayRef<const EventChunk *> Chunks = In.Chunks;
  if (In.Of->timeNs(In.End) < Range.FromNs || In.earliestNs() >= Range.ToNs)
    return {};
  auto CountBefore = [&](uint64_t Ns) -> size_t {
    return partition_point(Chunks.drop_front(),
                           [&](const EventChunk *C) {
                             return In.Of->timeNs(C->Head.Begin) < Ns;
                           }) -
           Chunks.begin();
  };
  size_t First = CountBefore(Range.FromNs) - 1;
  return Chunks.slice(First, std::max(CountBefore(Range.ToNs), First) - First);
}

Overwritten findOverwritten(const Profile &P, TimeRange Range) {
  bool LacksSome = false, HasSome = false;
  for (const profile::Track &T : P.Tracks) {
    uint64_t Room = T.Of->Facts.KeepLast / sizeof(image::RawEvent);
    bool HasWrapped = Room && T.Chunks.front()->Head.FirstDepth &&
                      T.Chunks.back()->Head.NextSequence > Room;
    LacksSome |=
        HasWrapped && Range.FromNs < T.beginNs() && Range.ToNs > T.Of->BeginNs;
    HasSome |= Range.ToNs > T.beginNs() && Range.FromNs <= T.Of->timeNs(T.End);
  }
  return !LacksSome ? Overwritten::Nothing
         : HasSome  ? Overwritten::Part
                    : Overwritten::All;
}

Profile profileOfRange(const Profile &P, TimeRange Range, uint64_t MostEvents) {
  std::vector<Piece> Pieces = findPieces(P, Range);
  bool IsSampled = sample(Pieces, MostEvents);
  PathTree Tree;
  trace::EventReader Reader;
  for (const Piece &Each : Pieces)
    if (const trace::Events *Contents =
            Reader.read(*Each.In->Of->Events, *Each.Chunk))
      ChunkPlayer(*Each.In, Range, Each.Scale, Tree)
          .play(*Each.Chunk, *Contents, Each.Until);

  Profile Out{static_cast<const profile::Description &>(P)};
  Out.Lines.clear();
  Out.Stated.clear();
  Out.Graphs = nullptr;
  Out.Chosen.reset();
  for (auto [Of, M] : enumerate(Out.Metrics)) {
    M.IsPresent = Of == metric::Time || Of == metric::Calls;
    M.HasLines = M.IsUneven = false;
  }
  Out.IsOfRange = true;
  Out.HasCallSites = false;
  Out.Notes.emplace_back(
      "These figures are from the timeline's events in the "
      "range: times are the clock's, less the probes' cost.");
  Out.HasEstimatedTotals = Out.HasEstimatedSelves = IsSampled;
  Out.HasEstimatedPaths = Out.HasSampledPaths = false;
  for (profile::Function &F : Out.Functions)
    F.HasCycles = false;
  for (profile::Thread &T : Out.Threads)
    T.OutsideNs = T.ExcludedNs = T.ProbeNs = T.BookkeepingNs = 0;
  addContexts(Tree.Paths, Out);
  return Out;
}

} // namespace footfall::analysis
