// Each chunk starts with the calls that are open, so reading can start at any.
// A call that outlasts its chunk ends in the first later one whose least depth
// is no more than its own, which the headers show. So the cost of a window does
// not depend on the length of the trace, or of the calls around it.

#include "analysis/timeline/TimedCalls.h"

using namespace llvm;
using footfall::trace::EventChunk;
using footfall::trace::Instant;
using Span = footfall::analysis::Workspace::Span;

namespace footfall::analysis {
namespace {

struct SpanFinder : trace::Events::Ignorer {
  std::vector<Span> &Spans;
  SmallVector<uint32_t, 64> Open;

  uint32_t depth() const { return Open.size(); }
  void enter(trace::Id Slot, Instant Now) {
    Spans.push_back({Now, {}, Slot, depth(), /*IsOpen=*/true});
    Open.push_back(Spans.size() - 1);
  }
  void leave(Instant Now) {
    Span &Call = Spans[Open.pop_back_val()];
    Call.Exit = Now;
    Call.IsOpen = false;
  }
  void stall(uint64_t Begin, uint64_t End) {
    Spans.push_back({{Begin}, {End}, 0, depth()});
  }
};

/// Calls Note(Depth, Instant) as each of the lowest \p Wanted calls ends.
template <typename Action> struct ExitFinder : trace::Events::Ignorer {
  uint32_t Depth, Wanted;
  Action Note;

  void enter(trace::Id, Instant) { ++Depth; }
  void leave(Instant Now) {
    if (--Depth < Wanted)
      Note(Wanted = Depth, Now);
  }
};

} // namespace

CallReader::CallReader(const profile::Track &In, const CallFilter &Filter,
                       Workspace &Room)
    : In(In), Filter(Filter), Room(Room) {
  ArrayRef<const EventChunk *> Chunks = In.Chunks;
  // The last one's open calls can reach past its end, and the first one's past
  // its start.
  Current = First =
      partition_point(Chunks.drop_back(),
                      [&](const EventChunk *C) {
                        return In.Of->timeNs(C->Head.End) < Filter.FromNs;
                      }) -
      Chunks.begin();
  End = partition_point(Chunks.drop_front(First + 1),
                        [&](const EventChunk *C) {
                          return In.Of->timeNs(C->Head.Begin) <= Filter.ToNs;
                        }) -
        Chunks.begin();
  if (In.Of->timeNs(In.End) < Filter.FromNs || In.earliestNs() > Filter.ToNs)
    End = First;
}

bool CallReader::refill(size_t MostHeld) {
  if (Current == End || !findSpans())
    return false;
  uint32_t HiddenFrom = filterSpans();
  ArrayRef<TimedCall> Part =
      ArrayRef(Room.Calls).drop_front(NumTaken).take_front(MostHeld);
  Held = Part.vec();
  NextHeld = 0;
  NumTaken += Part.size();
  if (NumTaken != Room.Calls.size())
    return true;

  NumTaken = 0;
  do {
    if (++Current != End)
      Endings.resize(std::min<size_t>(Endings.size(),
                                      In.Chunks[Current]->Head.LeastDepth));
  } while (Current != End && In.Chunks[Current]->Head.LeastDepth >= HiddenFrom);
  return true;
}

bool CallReader::findSpans() {
  const trace::Events *Contents =
      Room.Reader.read(*In.Of->Events, *In.Chunks[Current]);
  if (!Contents)
    return false;
  Room.Spans.clear();
  SpanFinder Finder{{}, Room.Spans};
  for (const file::OpenCall &Call : Contents->firstStack()) {
    // No slot has the id zero, and one is no slot's either.
    Finder.enter(std::max(Call.Slot & file::OpenCall::IdMask, 1U),
                 In.entryOf(Call));
    Room.Spans.back().BeganEarlier = In.beganEarlier(Call);
  }
  Contents->play(In.Of->Facts, Finder);
  Endings.resize(Finder.depth());
  return true;
}

/// Returns the depth from which all is hidden when the chunk ends.
uint32_t CallReader::filterSpans() {
  struct Enclosing {
    trace::Id Slot;
    /// Of the calls within it.
    uint32_t Level;
    Focus::Seen Seen;
    Index CollapsesInto;
  };
  const file::EventsHeader &Head = In.Chunks[Current]->Head;
  SmallVector<Enclosing, 64> Stack{{UINT32_MAX, 0, 0, None}};
  uint32_t HiddenFrom = UINT32_MAX, HiddenAtEnd = UINT32_MAX;
  Room.Calls.clear();
  for (auto [I, S] : enumerate(Room.Spans)) {
    if (S.Depth >= HiddenFrom)
      continue;
    HiddenFrom = UINT32_MAX;
    Stack.truncate(S.Depth + 1);
    Enclosing Outer = Stack.back();
    Stack.push_back(Outer);
    Enclosing &Own = Stack.back();
    Own.Slot = S.Slot;
    profile::SlotTable::Callee Callee = In.Of->Slots[S.Slot];
    if (Callee.repeats(Outer.Slot))
      continue;
    auto HideWithin = [&] {
      HiddenFrom = S.Depth + 1;
      HiddenAtEnd = S.IsOpen ? HiddenFrom : HiddenAtEnd;
    };
    bool IsKnown = Callee.Function != None;
    CallFilter::Rule Rule = IsKnown && !Filter.Rules.empty()
                                ? Filter.Rules[Callee.Function]
                                : CallFilter::Rule();
    if (Rule.IsIgnored) {
      HideWithin();
      continue;
    }
    Own.Seen = Filter.InFocus.after(Outer.Seen, Callee.Function);
    Own.CollapsesInto = Rule.CollapsesInto;
    if (!Filter.InFocus.holds(Own.Seen) || Rule.IsHidden ||
        (Filter.InFocus.holds(Outer.Seen) && Rule.CollapsesInto != None &&
         Rule.CollapsesInto == Outer.CollapsesInto))
      continue;

    TimedCall Call = describe(S);
    Call.Function = Callee.Function;
    Call.Depth = Outer.Level;
    bool Passes = Call.EndNs >= Filter.FromNs && Call.StartNs <= Filter.ToNs &&
                  Call.DurationNs >= Filter.LeastNs;
    // An earlier chunk has given those that were open already.
    if (Passes && (I >= Head.FirstDepth || Current == First))
      Room.Calls.push_back(Call);
    if (++Own.Level == Filter.MostLevels || !Passes)
      HideWithin();
  }
  return HiddenAtEnd;
}

TimedCall CallReader::describe(const Span &S) {
  Ending Last = S.IsOpen ? findEnding(S.Depth) : Ending{S.Exit};
  uint64_t StartNs = In.Of->timeNs(S.Entry.Time);
  return {.StartNs = StartNs,
          .EndNs = std::max(StartNs, In.Of->timeNs(Last.At.Time)),
          .DurationNs = In.Of->durationNs(S.Entry, Last.At),
          .IsStall = !S.Slot,
          .BeganEarlier = S.BeganEarlier,
          .IsUnfinished = Last.IsUnfinished};
}

CallReader::Ending CallReader::findEnding(uint32_t Depth) {
  if (Endings[Depth])
    return *Endings[Depth];
  size_t Later = Current;
  // The calls that are still open when the later chunk begins.
  uint32_t NumOpen = Endings.size();
  while (Later + 1 != In.Chunks.size()) {
    uint32_t Least = In.Chunks[++Later]->Head.LeastDepth;
    if (Least <= Depth)
      break;
    NumOpen = std::min(NumOpen, Least);
  }

  const file::EventsHeader &Head = In.Chunks[Later]->Head;
  Instant Last{Head.Begin, Head.Overhead};
  if (const trace::Events *Contents =
          Room.Reader.read(*In.Of->Events, *In.Chunks[Later])) {
    auto Note = [&](uint32_t Which, Instant Now) { Endings[Which] = {Now}; };
    Last = Contents->play(
        In.Of->Facts,
        ExitFinder<decltype(Note)>{
            {}, Head.FirstDepth, Later == Current ? 0 : NumOpen, Note});
    Last.Time = std::max(Last.Time, In.End);
  }
  for (uint32_t I = Depth; I != NumOpen && !Endings[I]; ++I)
    Endings[I] = {Last, /*IsUnfinished=*/true};
  return *Endings[Depth];
}

} // namespace footfall::analysis
