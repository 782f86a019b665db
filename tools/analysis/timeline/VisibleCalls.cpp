// A window is cut into columns. A call that is wider than a column is drawn as
// it is, and of the rest each column keeps its longest at each depth.
//
// Where a column spans several chunks, only the first that begins in it is
// read. A wide call is open at that chunk's start, which gives its entry, and
// the headers' least depths show in which chunk it ends. So a picture costs at
// most a chunk or two for each column.
//
// That can still be too much for one answer. Columns are aligned powers of two,
// so the chunks of a coarse picture are among those of a finer one: it reads
// from coarse to fine until its budget is spent, and keeps a digest of each.

#include "analysis/timeline/VisibleCalls.h"

#include <bit>

using namespace llvm;
using footfall::trace::EventChunk;
using footfall::trace::Instant;

namespace footfall::analysis {
namespace {

using Border = VisibleCalls::Border;
using Digest = VisibleCalls::Digest;

constexpr uint32_t MostLevels = VisibleCalls::MostLevels;
/// Open calls that are followed from chunk to chunk, shown or not.
constexpr uint32_t MostBorders = 4 * MostLevels;
/// A chunk with more columns than this reaches out of the window, and gets a
/// digest of the part within it, which is not kept.
constexpr uint64_t MostColumnsInDigest = 4096;
/// The coarsest picture has this many halvings to go.
constexpr uint32_t MostHalvings = 6;
/// About 100 MB.
constexpr size_t MostRemembered = 3'000'000;
/// So that the exits of the calls with labels are exact.
constexpr uint64_t ColumnsForLabel = 16;

/// Sorts calls into wide and narrow, and keeps the longest narrow one of each
/// column and depth.
class Sieve {
public:
  Sieve(TimeRange Kept, uint32_t Shift)
      : Kept(Kept), Shift(Shift), FirstColumn(Kept.FromNs >> Shift),
        NumColumns((Kept.ToNs >> Shift) - FirstColumn + 1) {}

  template <typename Maker>
  void add(uint64_t StartNs, uint64_t EndNs, uint32_t Depth, Maker Make) {
    if (EndNs < Kept.FromNs || StartNs > Kept.ToNs)
      return;
    uint64_t Length = EndNs - StartNs;
    if (Length >> Shift)
      return Wide.push_back(Make());
    if (Cells.size() <= Depth * NumColumns)
      Cells.resize((Depth + 1) * NumColumns, {1, 0});
    uint64_t Column = (std::max(StartNs, Kept.FromNs) >> Shift) - FirstColumn;
    VisibleCall &Best = Cells[Depth * NumColumns + Column];
    if (isEmpty(Best) || Length > Best.EndNs - Best.StartNs)
      Best = Make();
  }
  void add(const VisibleCall &Call) {
    add(Call.StartNs, Call.EndNs, Call.Depth, [&] { return Call; });
  }

  std::vector<VisibleCall> survivors() && {
    copy_if(Cells, std::back_inserter(Wide),
            [](const VisibleCall &Call) { return !isEmpty(Call); });
    Wide.shrink_to_fit();
    return std::move(Wide);
  }

  std::vector<VisibleCall> picture() const {
    std::vector<VisibleCall> Calls;
    for (auto [I, Call] : enumerate(Cells)) {
      if (isEmpty(Call))
        continue;
      uint64_t From = (FirstColumn + I % NumColumns) << Shift;
      uint64_t To = From + (uint64_t{1} << Shift);
      if (!Calls.empty() && Calls.back().Depth == Call.Depth &&
          Calls.back().Function == Call.Function && Calls.back().EndNs == From)
        Calls.back().EndNs = To;
      else
        Calls.push_back({From, To, 0, Call.Function, Call.Depth, true});
    }
    append_range(Calls, Wide);
    return Calls;
  }

private:
  static bool isEmpty(const VisibleCall &Cell) {
    return Cell.EndNs < Cell.StartNs;
  }

  TimeRange Kept;
  uint32_t Shift;
  uint64_t FirstColumn, NumColumns;
  std::vector<VisibleCall> Wide, Cells;
};

void addCall(Sieve &Calls, const profile::Timeline &Line, const Border &Call,
             Instant Exit) {
  if (Call.Depth == MostLevels)
    return;
  uint64_t StartNs = Line.timeNs(Call.Entry.Time);
  uint64_t EndNs = std::max(StartNs, Line.timeNs(Exit.Time));
  Calls.add(StartNs, EndNs, Call.Depth, [&] {
    return VisibleCall{.StartNs = StartNs,
                       .EndNs = EndNs,
                       .DurationNs = Line.durationNs(Call.Entry, Exit),
                       .Function = Call.Function,
                       .Depth = Call.Depth,
                       .BeganEarlier = Call.BeganEarlier,
                       .IsUnfinished = Call.IsUnfinished};
  });
}

class Digester : public trace::Events::Ignorer {
public:
  Digester(const profile::Track &In, const Choice &Chosen, TimeRange Kept,
           uint32_t Shift)
      : In(In), Line(*In.Of), Chosen(Chosen), Calls(Kept, Shift), Out{Shift},
        Stack{{{}, UINT32_MAX, 0, 0, false}} {}

  Digest run(const trace::Events &Contents) && {
    for (const file::OpenCall &Call : Contents.firstStack()) {
      enter(Call.Slot & file::OpenCall::IdMask, In.entryOf(Call));
      Stack.back().Call.BeganEarlier = In.beganEarlier(Call);
    }
    Out.First = borders();
    NumOld = Stack.size();
    Out.End = Contents.play(Line.Facts, *this);
    Out.Last = borders();
    Out.Inner = std::move(Calls).survivors();
    return std::move(Out);
  }

  void enter(trace::Id Slot, Instant Now) {
    Frame New = Stack.back();
    profile::SlotTable::Callee Callee = Line.Slots[Slot];
    Index F = Callee.Function;
    bool IsCall = F != None && !Callee.repeats(New.Slot);
    uint8_t Marks = IsCall && !Chosen.Marks.empty() ? Chosen.Marks[F] : 0;
    New.Slot = Slot;
    New.Seen = Chosen.InFocus.after(New.Seen, F);
    New.IsIgnored |= (Marks & Choice::Ignored) != 0;
    bool Shows = IsCall && shows(New) && !(Marks & Choice::Hidden);
    New.Call = {
        Now, {}, F, static_cast<uint16_t>(Shows ? New.Below++ : MostLevels)};
    Stack.push_back(New);
  }

  void leave(Instant Now) {
    if (Stack.size() > NumOld)
      addCall(Calls, Line, Stack.back().Call, Now);
    else if (size_t Depth = --NumOld - 1; Depth < Out.First.size())
      Out.First[Depth].Exit = Now;
    Stack.pop_back();
  }

  void stall(uint64_t Begin, uint64_t End) {
    if (shows(Stack.back()))
      addCall(Calls, Line, {{Begin}, {}, None, Stack.back().Below}, {End});
  }

private:
  struct Frame {
    Border Call;
    trace::Id Slot;
    /// The depth of the calls within it.
    uint16_t Below;
    Focus::Seen Seen;
    bool IsIgnored;
  };

  bool shows(const Frame &F) const {
    return Chosen.InFocus.holds(F.Seen) && !F.IsIgnored && F.Below < MostLevels;
  }

  std::vector<Border> borders() const {
    std::vector<Border> Open;
    for (const Frame &Each :
         ArrayRef(Stack).drop_front().take_front(MostBorders))
      Open.push_back(Each.Call);
    return Open;
  }

  const profile::Track &In;
  const profile::Timeline &Line;
  const Choice &Chosen;
  Sieve Calls;
  Digest Out;
  /// The first is no call.
  SmallVector<Frame, 64> Stack;
  /// How many of the frames were there at the chunk's start.
  size_t NumOld = 0;
};

TimeRange extentOf(const profile::Track &In, const EventChunk &Chunk) {
  uint64_t FromNs = In.Of->timeNs(Chunk.Head.Begin);
  return {FromNs, std::max(FromNs, In.Of->timeNs(Chunk.Head.End))};
}

uint64_t columnsOf(TimeRange Range, uint32_t Shift) {
  return (Range.ToNs - Range.FromNs) >> Shift;
}

size_t sizeOf(const Digest &D) {
  return D.Inner.size() + 2 * (D.First.size() + D.Last.size()) + 4;
}

} // namespace

struct VisibleCalls::Plan {
  ArrayRef<const EventChunk *> Chunks;
  std::vector<bool> IsRead;
};

VisibleCalls::Plan VisibleCalls::plan(const profile::Track &In,
                                      TimeRange Window, uint32_t Shift) const {
  Plan Result{chunksIn(In, Window)};
  uint64_t LastColumn = UINT64_MAX;
  for (const EventChunk *Chunk : Result.Chunks) {
    TimeRange Extent = extentOf(In, *Chunk);
    Result.IsRead.push_back(Extent.FromNs >> Shift != LastColumn ||
                            columnsOf(Extent, Shift));
    LastColumn = Extent.FromNs >> Shift;
  }
  return Result;
}

const Digest *VisibleCalls::known(const EventChunk &Chunk,
                                  uint32_t Shift) const {
  auto It = Digests.find(&Chunk);
  return It != Digests.end() && It->second->Shift <= Shift ? It->second.get()
                                                           : nullptr;
}

Digest VisibleCalls::digest(const profile::Track &In, const EventChunk &Chunk,
                            TimeRange Kept, uint32_t Shift) {
  const trace::Events *Contents = Reader.read(*In.Of->Events, Chunk);
  return Contents ? Digester(In, Chosen, Kept, Shift).run(*Contents) : Digest{};
}

const Digest &VisibleCalls::learn(const profile::Track &In,
                                  const EventChunk &Chunk, uint32_t Shift) {
  if (const Digest *Known = known(Chunk, Shift))
    return *Known;
  // Finer than is needed, since the next window is often a part of this one.
  TimeRange Extent = extentOf(In, Chunk);
  Shift -= std::min(Shift, columnsOf(Extent, Shift) < 64 ? 2U : 0U);
  std::unique_ptr<Digest> &Kept = Digests[&Chunk];
  NumRemembered -= Kept ? sizeOf(*Kept) : 0;
  Kept = std::make_unique<Digest>(digest(In, Chunk, Extent, Shift));
  NumRemembered += sizeOf(*Kept);
  return *Kept;
}

std::vector<VisibleCall> VisibleCalls::draw(const profile::Track &In,
                                            TimeRange Window, uint32_t Shift) {
  Plan Steps = plan(In, Window, Shift);
  if (Steps.Chunks.empty())
    return {};
  const profile::Timeline &Line = *In.Of;
  Sieve Calls(Window, Shift);
  std::vector<Border> Open;
  auto Borders = [&](const EventChunk &Chunk) -> const Digest & {
    TimeRange Extent = extentOf(In, Chunk);
    return learn(In, Chunk, std::bit_width(columnsOf(Extent, 0)));
  };

  for (size_t I = Steps.Chunks.begin() - In.Chunks.data(), Step = 0;
       I != In.Chunks.size() && (Step < Steps.Chunks.size() || !Open.empty());
       ++I, ++Step) {
    const EventChunk &Chunk = *In.Chunks[I];
    const file::EventsHeader &Head = Chunk.Head;
    bool IsRead = Step < Steps.Chunks.size() && Steps.IsRead[Step];
    if (!IsRead && Open.size() <= Head.LeastDepth)
      continue;

    TimeRange Extent = extentOf(In, Chunk);
    Digest Part;
    const Digest *Read = nullptr;
    if (IsRead && columnsOf(Extent, Shift) > MostColumnsInDigest)
      Read = &(Part = digest(In, Chunk, Window, Shift));
    else if (IsRead)
      Read = &learn(In, Chunk, Shift);
    else if (columnsOf(Extent, Shift) ||
             columnsOf(
                 {Line.timeNs(Open[Head.LeastDepth].Entry.Time), Extent.ToNs},
                 Shift) >= ColumnsForLabel)
      Read = &Borders(Chunk);

    if (IsRead)
      Open = Read->First;
    for (; Open.size() > Head.LeastDepth; Open.pop_back())
      addCall(Calls, Line, Open.back(),
              Read && Open.size() <= Read->First.size()
                  ? Read->First[Open.size() - 1].Exit
                  : Instant{Head.Begin, Head.Overhead});
    if (!IsRead)
      continue;
    Open = Read->Last;
    for (const VisibleCall &Call : Read->Inner)
      Calls.add(Call);
  }

  if (!Open.empty()) {
    Instant End = Borders(*In.Chunks.back()).End;
    for (Border &Call : Open) {
      Call.IsUnfinished = true;
      addCall(Calls, Line, Call, {std::max(End.Time, In.End), End.Overhead});
    }
  }
  return Calls.picture();
}

VisibleCalls::Picture
VisibleCalls::look(ArrayRef<const profile::Track *> Tracks, TimeRange Window,
                   uint32_t Columns, uint64_t MostEvents) {
  const uint32_t Wanted = std::min<uint32_t>(
      std::bit_width(columnsOf(Window, 0) / Columns), 63 - MostHalvings);
  if (NumRemembered > MostRemembered && !IsRefining) {
    Digests.clear();
    NumRemembered = 0;
  }

  uint64_t NumRead = 0;
  auto Prepare = [&](uint32_t Shift) {
    for (const profile::Track *In : Tracks) {
      Plan Steps = plan(*In, Window, Shift);
      for (auto [I, Chunk] : enumerate(Steps.Chunks)) {
        if (!Steps.IsRead[I] || known(*Chunk, Shift) ||
            columnsOf(extentOf(*In, *Chunk), Wanted) > MostColumnsInDigest)
          continue;
        if (NumRead > MostEvents && Shift != Wanted + MostHalvings)
          return false;
        learn(*In, *Chunk, Wanted);
        NumRead += Chunk->numEvents();
      }
    }
    return true;
  };
  uint32_t Shift = Wanted + MostHalvings + 1;
  while (Shift != Wanted && Prepare(Shift - 1))
    --Shift;

  Picture Result{{}, IsRefining = Shift != Wanted};
  for (const profile::Track *In : Tracks)
    Result.Tracks.push_back(draw(*In, Window, Shift));
  return Result;
}

} // namespace footfall::analysis
