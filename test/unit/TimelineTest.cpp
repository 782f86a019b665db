// From a model thread's raw events, through the runtime's encoder and a live
// file, to the calls that the tools find.

#include "TimelineModel.h"
#include "analysis/timeline/Durations.h"
#include "analysis/timeline/Replay.h"
#include "profile/Builder.h"
#include "trace/Reader.h"
#include "trace/Rings.h"

#include "footfall/format/EventEncoder.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <zstd.h>

using namespace footfall;
using analysis::TimedCall;
using model::between;

namespace footfall::analysis {
std::ostream &operator<<(std::ostream &Out, const TimedCall &C) {
  return Out << "\n{f" << C.Function << " depth " << C.Depth << ", "
             << C.StartNs << " to " << C.EndNs << " own " << C.DurationNs
             << " flags " << C.IsStall << C.BeganEarlier << C.IsUnfinished
             << "}";
}
} // namespace footfall::analysis

namespace {

using Calls = std::vector<TimedCall>;

template <typename T> std::string bytesOf(const T &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(Value)};
}

std::string compress(image::Bytes Plain) {
  ZSTD_CCtx *Context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
  std::string Frame(ZSTD_compressBound(Plain.Size), '\0');
  Frame.resize(ZSTD_compress2(Context, Frame.data(), Frame.size(), Plain.Data,
                              Plain.Size));
  ZSTD_freeCCtx(Context);
  return Frame;
}

/// One thread, with a small first ring and then one of \p Capacity events.
class LiveFile {
public:
  static constexpr uint64_t FirstCapacity = 8;

  LiveFile(const model::Thread &From, uint64_t Capacity)
      : Image(image::FirstBlock + image::Alignment, '\0') {
    Thread = add(image::Kind::Thread, image::Thread{42, 1, "model"});
    add(image::Kind::Node,
        image::Node{.Owner = Thread, .Type = file::NodeKind::Root});
    llvm::ArrayRef Events(From.Events);
    image::Ref Next = Events.size() > FirstCapacity
                          ? addRing(Events.slice(FirstCapacity), Capacity, 0)
                          : 0;
    image::Ref First =
        addRing(Events.take_front(FirstCapacity), FirstCapacity, Next);
    Stream = add(image::Kind::Stream, image::Stream{Thread, First, 0, 42});

    auto Size = static_cast<uint32_t>(Image.size());
    at<image::RecordHeader>(image::FirstBlock) = {Size - image::FirstBlock,
                                                  image::Kind::Block};
    at<image::Header>(0) = {
        .File = {file::Magic, file::Version, file::Form::Live},
        .Base = model::Base,
        .Size = Size,
        .Ending = file::Ending::Exec,
        .Lineage = {{42, 7}},
        .Time = {.Source = file::Clock::Tsc,
                 .TimedCost = model::TimedCost << file::OverheadBits,
                 .SharedCost = model::SharedCost << file::OverheadBits,
                 .Rate = uint64_t{1} << file::RateBits,
                 .Begin = model::Begin,
                 .End = From.Now},
        .TailAt = Size};
  }

  /// Does the writer's work on the events before \p Until, in small chunks.
  void write(uint64_t Until) {
    image::View View(Image.data(), Image.size());
    image::RingReader In(View, at<image::Stream>(Stream));
    image::StreamState State{.Tid = 42};
    trace::EncoderMemory Memory;
    image::EventEncoder Encoder(View.header(), In, State, Memory);
    for (decltype(Encoder)::Chunk Out; Encoder.next(
             std::min(State.Sequence + between(1, 30), Until), true, Out);) {
      std::string First = compress(Out.Calls);
      Out.Head.Thread = Thread / image::Alignment;
      Out.Head.CallsSize = First.size();
      Out.Head.Check = Out.Head.computeCheck();
      std::string Payload = bytesOf(Out.Head) + First + compress(Out.Times);
      Chunks.push_back(bytesOf(file::ChunkHeader::make(file::Chunk::Events,
                                                       Payload.size())) +
                       Payload);
      WrittenBeforeLast =
          std::exchange(at<image::Stream>(Stream).Written, State.Sequence);
    }
  }

  /// As if the writer had died before it was done with its last chunk.
  void forgetLastChunk() { setWritten(WrittenBeforeLast); }
  void setWritten(uint64_t Count) { at<image::Stream>(Stream).Written = Count; }

  std::string bytes() const { return Image + llvm::join(Chunks, ""); }

  std::string Image;
  std::vector<std::string> Chunks;

private:
  template <typename T> T &at(uint64_t Offset) {
    return *reinterpret_cast<T *>(&Image[Offset]);
  }

  template <typename T>
  image::Ref add(image::Kind Type, const T &Body, uint64_t Extra = 0) {
    size_t Start = Image.size();
    auto Size = static_cast<uint32_t>(
        llvm::alignTo(image::Alignment + sizeof(T) + Extra, image::Alignment));
    Image.resize(Start + Size);
    at<image::RecordHeader>(Start) = {Size, Type};
    at<T>(Start + image::Alignment) = Body;
    return Start + image::Alignment;
  }

  image::Ref addRing(llvm::ArrayRef<std::optional<image::RawEvent>> Events,
                     uint64_t Capacity, image::Ref Next) {
    uint64_t Size = Capacity * sizeof(image::RawEvent);
    image::Ref Ring =
        add(image::Kind::Ring,
            image::Ring{Size, UINT64_MAX, Size, Size - 1, 0, Next}, Size);
    auto &R = at<image::Ring>(Ring);
    for (std::optional<image::RawEvent> E : Events) {
      if (E) {
        E->Stack |= (R.Head & Size) != 0;
        R.events()[(R.Head & R.Mask) / sizeof(*E)] = *E;
      }
      R.Head += sizeof(*E);
    }
    return Ring;
  }

  image::Ref Thread, Stream;
  uint64_t WrittenBeforeLast = 0;
};

class Loaded {
public:
  explicit Loaded(std::string File) : Bytes(std::move(File)) {
    profile::Builder Sum;
    Sum.add(llvm::cantFail(trace::parseTrace(Bytes)), "model");
    P = Sum.finish();
    P.Functions.resize(model::NumFunctions);
    for (uint32_t F = 0; F != model::NumFunctions; ++F)
      P.Sets[0].Events->Slots.set(model::FirstSlot + F, {F});
  }

  Calls replay(analysis::CallFilter Filter = {}) const {
    analysis::Excerpt Part{.Filter = std::move(Filter)};
    for (const profile::Track &T : P.Tracks)
      Part.Tracks.push_back(&T);
    Calls Result;
    analysis::forEachCall(Part, [&](auto &, const TimedCall &Call) {
      Result.push_back(Call);
      return true;
    });
    return Result;
  }

  std::string Bytes;
  profile::Profile P;
};

model::Thread randomThread() {
  model::Thread T;
  for (int Left = between(1, 250); Left; --Left)
    T.act();
  T.abandon();
  return T;
}

/// Some of its events are in chunks, and the rest only in the rings.
LiveFile partlyWritten(const model::Thread &T) {
  LiveFile File(T, llvm::PowerOf2Ceil(T.Events.size()));
  File.write(between<uint64_t>(1, T.Events.size()));
  return File;
}

RC_GTEST_PROP(Timeline, GivesTheModelsCalls, ()) {
  model::Thread T = randomThread();
  Loaded File(partlyWritten(T).bytes());
  RC_ASSERT(File.replay() == T.expected());
  RC_ASSERT(File.P.isComplete());
}

Calls filterSlowly(const Calls &All, const analysis::CallFilter &Filter) {
  Calls Result;
  struct Inside {
    /// The depth of the calls within it; negative if they are hidden.
    int64_t Level;
    bool IsInFocus;
  };
  std::vector<Inside> Open{{0, Filter.InFocus.holds(0)}};
  for (TimedCall C : All) {
    Open.resize(C.Depth + 1);
    auto [Level, IsInFocus] = Open.back();
    IsInFocus =
        IsInFocus || (!C.IsStall && Filter.InFocus.after(0, C.Function));
    auto Rule = C.IsStall || Filter.Rules.empty() ? analysis::CallFilter::Rule()
                                                  : Filter.Rules[C.Function];
    if (!Rule.IsIgnored && (!IsInFocus || Rule.IsHidden)) {
      Open.push_back({Level, IsInFocus});
    } else if (Rule.IsIgnored || Level < 0 || Level >= Filter.MostLevels ||
               C.EndNs < Filter.FromNs || C.StartNs > Filter.ToNs ||
               C.DurationNs < Filter.LeastNs) {
      Open.push_back({-1, IsInFocus});
    } else {
      Open.push_back({Level + 1, true});
      C.Depth = Level;
      Result.push_back(C);
    }
  }
  return Result;
}

RC_GTEST_PROP(Timeline, SkippingChunksChangesNoFiltersResult, ()) {
  model::Thread T = randomThread();
  Loaded File(partlyWritten(T).bytes());
  for (int Round = 0; Round != 10; ++Round) {
    analysis::CallFilter Filter;
    if (between(0, 1)) {
      Filter.FromNs = between<uint64_t>(0, T.Now - model::Begin);
      Filter.ToNs = Filter.FromNs + between(0, 500);
    }
    if (between(0, 1))
      Filter.MostLevels = between(1U, 4U);
    if (between(0, 1))
      Filter.LeastNs = between(1, 400);
    if (between(0, 1)) {
      Filter.InFocus.add(0, between(0U, model::NumFunctions - 1));
    }
    if (between(0, 1)) {
      Filter.Rules.resize(model::NumFunctions);
      Filter.Rules[between(0U, model::NumFunctions - 1)].IsHidden = true;
      Filter.Rules[between(0U, model::NumFunctions - 1)].IsIgnored =
          between(0, 1);
    }
    RC_ASSERT(File.replay(Filter) == filterSlowly(T.expected(), Filter));
  }
}

RC_GTEST_PROP(Timeline, HoldingFewCallsGivesTheSameOnes, ()) {
  model::Thread T = randomThread();
  Loaded File(partlyWritten(T).bytes());
  analysis::CallFilter All;
  analysis::Workspace Room;
  Calls Found;
  for (const profile::Track &Each : File.P.Tracks)
    for (analysis::CallReader Reader(Each, All, Room);
         const TimedCall *Call = Reader.next(between(1, 3), [](size_t) {});)
      Found.push_back(*Call);
  RC_ASSERT(Found == T.expected());
}

void checkDurations(const Loaded &File, const Calls &Expected) {
  analysis::Durations Found = analysis::measureDurations(File.P);
  for (uint32_t F = 0; F != model::NumFunctions; ++F) {
    std::vector<uint64_t> Lengths;
    uint64_t NumPartial = 0, Sum = 0;
    for (const TimedCall &C : Expected)
      if (C.Function == F && (C.IsUnfinished || C.BeganEarlier))
        ++NumPartial;
      else if (C.Function == F)
        Sum += Lengths.emplace_back(C.DurationNs);
    RC_ASSERT(Found[F].NumPartial == NumPartial);
    RC_ASSERT(Found[F].Lengths.count() == Lengths.size());
    RC_ASSERT(Found[F].Lengths.sum() == Sum);

    llvm::sort(Lengths, std::greater());
    Lengths.resize(
        std::min(Lengths.size(), analysis::FunctionDurations::MostSlowCalls));
    std::vector<uint64_t> Slowest;
    for (const analysis::SlowCall &Call : Found[F].Slowest) {
      Slowest.push_back(Call.DurationNs);
      RC_ASSERT(llvm::any_of(Expected, [&](const TimedCall &C) {
        return C.Function == F && C.StartNs == Call.StartNs &&
               std::min<size_t>(C.Depth, Call.MostCallers) ==
                   Call.Callers.size();
      }));
    }
    RC_ASSERT(Slowest == Lengths);
  }
}

RC_GTEST_PROP(Timeline, DurationsAreThoseOfTheWholeCalls, ()) {
  model::Thread T = randomThread();
  checkDurations(Loaded(partlyWritten(T).bytes()), T.expected());
}

RC_GTEST_PROP(Timeline, AWrappedRingGivesItsNewestCallsAndThoseAround, ()) {
  constexpr uint64_t Capacity = 64, Doubtful = 16;
  model::Thread T;
  for (int Left = between(80, 300); Left; --Left)
    T.actPlainly();
  while (T.depth())
    T.leave(T.depth() - 1);
  Loaded File(LiveFile(T, Capacity).bytes());

  uint64_t Oldest = T.Events.size() - Capacity + Doubtful;
  llvm::erase_if(T.Calls, [&](auto &C) { return C.Exit < Oldest; });
  Calls Found = File.replay();
  RC_ASSERT(Found.size() == T.Calls.size());
  for (auto [Call, Model] : llvm::zip(Found, T.Calls)) {
    if (Model.Entry < Oldest) {
      Model.Seen.BeganEarlier = true;
      Model.Seen.StartNs = File.P.Tracks[0].beginNs();
      Model.Seen.DurationNs = Call.DurationNs;
    }
    RC_ASSERT(Call == Model.Seen);
  }
  checkDurations(File, T.expected());
}

RC_GTEST_PROP(Timeline, AChunkTornByAKillLosesNothing, (bool HasItsLength)) {
  model::Thread T = randomThread();
  LiveFile Live = partlyWritten(T);
  Live.forgetLastChunk();
  std::string &Last = Live.Chunks.back();
  size_t Size = Last.size();
  Last.resize(between<size_t>(0, Size - 1));
  Last.resize(HasItsLength ? Size : Last.size());
  Loaded File(Live.bytes());
  RC_ASSERT(File.replay() == T.expected());
  RC_ASSERT(File.P.isComplete());
}

RC_GTEST_PROP(Timeline, ACutLiveFileSaysSoOrLosesNothing, ()) {
  model::Thread T = randomThread();
  LiveFile Live = partlyWritten(T);
  std::string Bytes = Live.bytes();
  Bytes.resize(between(Live.Image.size(), Bytes.size()));
  Loaded File(Bytes);
  Calls Found = File.replay(), Expected = T.expected();
  RC_ASSERT(Found == Expected || !File.P.isComplete());
  RC_ASSERT(Found.size() <= Expected.size());
  for (auto [Call, Model] : llvm::zip(Found, Expected))
    RC_ASSERT(Call == Model || Call.IsUnfinished);
}

RC_GTEST_PROP(Timeline, ChunksCutOffAfterTheirRingWrappedAreMissed, ()) {
  model::Thread T;
  T.call(0);
  for (int I = 0; I != 20; ++I) {
    T.call(1);
    T.leave(1);
  }
  LiveFile Early(T, 64);
  Early.write(T.Events.size());
  for (int I = 0; I != 200; ++I)
    T.call(1);
  LiveFile Late(T, 64);
  Late.setWritten(T.Events.size());
  Late.Chunks = Early.Chunks;
  Late.Chunks.resize(between<size_t>(0, Early.Chunks.size()));
  RC_ASSERT_FALSE(Loaded(Late.bytes()).P.isComplete());
}

RC_GTEST_PROP(Timeline, NoFlippedBitInAChunkGoesUnseen, ()) {
  model::Thread T = randomThread();
  LiveFile Live = partlyWritten(T);
  for (int Round = 0; Round != 20; ++Round) {
    std::string Bytes = Live.bytes();
    char &Byte = Bytes[between(Live.Image.size(), Bytes.size() - 1)];
    Byte = static_cast<char>(Byte ^ 1 << between(0, 7));
    Loaded File(Bytes);
    Calls Found = File.replay();
    RC_ASSERT(Found == T.expected() || !File.P.isComplete());
  }
}

RC_GTEST_PROP(Timeline, ScrambledRingsStillGiveNestedCalls, ()) {
  std::string Bytes = partlyWritten(randomThread()).bytes();
  for (int Left = between(1, 60); Left; --Left)
    Bytes[between<size_t>(image::FirstBlock, Bytes.size() - 1)] =
        static_cast<char>(between(0, 255));
  Loaded File(Bytes);
  analysis::measureDurations(File.P);
  uint32_t Deepest = 0;
  for (const TimedCall &Call : File.replay()) {
    RC_ASSERT(Call.Depth <= Deepest);
    Deepest = Call.Depth + 1;
  }
}

RC_GTEST_PROP(Timeline, ACallRecordedTwiceIsShownOnce, ()) {
  model::Thread T;
  // Function 1 is the runtime's entry for calls of slot 0.
  for (uint32_t Function : {0, 1, 2, 1})
    T.call(Function);
  while (T.depth())
    T.leave(T.depth() - 1);
  Loaded File(partlyWritten(T).bytes());
  profile::Timeline &Line = *File.P.Sets[0].Events;
  Line.Slots.set(model::FirstSlot + 1, {0, model::FirstSlot});
  Line.NumRepeated = 1;

  Calls Expected = T.expected();
  Expected.erase(Expected.begin() + 1);
  Expected[1].Depth = 1;
  Expected[2].Depth = 2;
  Expected[2].Function = 0;
  RC_ASSERT(File.replay() == Expected);
  RC_ASSERT(analysis::sumEvents(File.P).Count == 6U);
  checkDurations(File, Expected);
}

RC_GTEST_PROP(Timeline, TailCallsInACircleDoNotPileUp, ()) {
  model::Thread T;
  T.call(0);
  uint32_t Length = between(1U, 4U);
  for (uint32_t I = 0; I != 50; ++I)
    T.call(1 + I % Length, footfall::abi::EventKind::TailCall);
  T.leave(0);
  Calls Found = Loaded(partlyWritten(T).bytes()).replay();
  RC_ASSERT(Found.size() == 51U);
  for (const TimedCall &Call : Found)
    RC_ASSERT(Call.Depth <= Length && !Call.IsUnfinished);
}

} // namespace
