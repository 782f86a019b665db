// The loop that every event of a trace goes through. It keeps one stack, and
// touches a function's figures only when a call ends.

#include "analysis/timeline/Durations.h"

#include <future>

using namespace llvm;
using footfall::trace::Instant;

namespace footfall::analysis {
namespace {

struct Frame {
  Instant Entry;
  trace::Id Slot;
  Index Function;
};
/// In place of a frame's function, when the frame below is the same call.
constexpr Index Repeated = None - 1;

class TrackTimer {
public:
  TrackTimer(const profile::Track &In, Durations &Out)
      : In(In), Line(*In.Of), Out(Out), Stack(1, Frame{{}, UINT32_MAX, None}) {}

  [[gnu::noinline]] void play(const trace::EventChunk &Chunk,
                              const trace::Events &Contents) {
    Stack.resize(std::max<size_t>(Stack.size(), 1 + Chunk.Head.FirstDepth +
                                                    Chunk.Head.NumEntries));
    Player Visit{*this, Line, Out.data(), &Stack[Depth]};
    if (&Chunk == In.Chunks.front())
      for (const file::OpenCall &Call : Contents.firstStack()) {
        Visit.enter(Call.Slot & file::OpenCall::IdMask, In.entryOf(Call));
        if (In.beganEarlier(Call))
          Earlier = Visit.Top - Stack.data();
      }
    Visit.Earlier = &Stack[Earlier];
    Contents.play(Line.Facts, Visit);
    Depth = Chunk.Head.LastDepth;
    Earlier = std::min<size_t>(Earlier, Chunk.Head.LeastDepth);
  }

  void finish() {
    for (; Depth; --Depth)
      if (Stack[Depth].Function < Repeated)
        ++Out[Stack[Depth].Function].NumPartial;
  }

private:
  /// Kept apart from the timer, so that it can live in registers.
  struct Player : trace::Events::Ignorer {
    Player(TrackTimer &Timer, const profile::Timeline &Line,
           FunctionDurations *Out, Frame *Top)
        : Timer(Timer), Line(Line), Out(Out), Top(Top) {}

    void expect(trace::Id Slot) { Line.Slots.prefetch(Slot); }

    [[gnu::always_inline]] void enter(trace::Id Slot, Instant Now) {
      profile::SlotTable::Callee Callee = Line.Slots[Slot];
      Index Function = Callee.repeats(Top->Slot) ? Repeated : Callee.Function;
      *++Top = {Now, Slot, Function};
    }

    [[gnu::always_inline]] void leave(Instant Now) {
      Frame *Call = Top--;
      if (Call == Earlier) [[unlikely]] {
        --Earlier;
        if (Call->Function < Repeated)
          ++Out[Call->Function].NumPartial;
        return;
      }
      if (Call->Function >= Repeated)
        return;
      FunctionDurations &Figures = Out[Call->Function];
      uint64_t Ns = Line.durationNs(Call->Entry, Now);
      Figures.Lengths.add(Ns);
      if (Ns >= Figures.SlowNs) [[unlikely]]
        Timer.noteSlowCall(Call, Ns);
    }

    TrackTimer &Timer;
    const profile::Timeline &Line;
    FunctionDurations *Out;
    Frame *Top, *Earlier = nullptr;
  };

  [[gnu::noinline]] void noteSlowCall(const Frame *Call, uint64_t Ns) {
    FunctionDurations &Figures = Out[Call->Function];
    SlowCall New{Ns, Line.timeNs(Call->Entry.Time), &In};
    while (--Call != Stack.data() && !New.HasMoreCallers) {
      if (Call->Function == Repeated)
        continue;
      New.HasMoreCallers = New.Callers.size() == SlowCall::MostCallers;
      if (!New.HasMoreCallers)
        New.Callers.push_back(Call->Function);
    }
    std::vector<SlowCall> &List = Figures.Slowest;
    List.insert(
        partition_point(List,
                        [&](const SlowCall &C) { return C.DurationNs >= Ns; }),
        std::move(New));
    if (List.size() > FunctionDurations::MostSlowCalls)
      List.pop_back();
    if (List.size() == FunctionDurations::MostSlowCalls)
      Figures.SlowNs = List.back().DurationNs + 1;
  }

  const profile::Track &In;
  const profile::Timeline &Line;
  Durations &Out;
  /// The first is no call, and spares a test for an empty stack.
  std::vector<Frame> Stack;
  size_t Depth = 0;
  /// How many of the open calls began before the timeline did.
  size_t Earlier = 0;
};

} // namespace

Durations measureDurations(const Profile &P, const Progress &Tell) {
  Durations Result(P.Functions.size());
  trace::EventReader Readers[2];
  uint64_t Done = 0, Total = countStoredEvents(P);
  for (const profile::Track &T : P.Tracks) {
    TrackTimer Timer(T, Result);
    // Unpacking takes a third of the time, so another thread does the next
    // chunk.
    auto Fetch = [&](size_t I) {
      constexpr uint64_t WorthAThread = 16384;
      auto When = T.Chunks[I]->numEvents() < WorthAThread
                      ? std::launch::deferred
                      : std::launch::async | std::launch::deferred;
      return std::async(When, [&, I] {
        return Readers[I % 2].read(*T.Of->Events, *T.Chunks[I]);
      });
    };
    std::future<const trace::Events *> Next;
    for (auto [I, Chunk] : enumerate(T.Chunks)) {
      const trace::Events *Contents = I ? Next.get() : Fetch(0).get();
      if (!Contents)
        break;
      if (I + 1 != T.Chunks.size())
        Next = Fetch(I + 1);
      Timer.play(*Chunk, *Contents);
      if (Tell)
        Tell(Done += Chunk->numEvents(), Total);
    }
    Timer.finish();
  }
  return Result;
}

} // namespace footfall::analysis
