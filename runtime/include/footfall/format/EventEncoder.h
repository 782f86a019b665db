// Turns raw events into balanced entries and exits. The runtime compresses and
// writes them; the tools use the same code on the rings in a live file.
//
// A return is matched with its call by the stack pointer, and ends every call
// above that one. So a tail call ends with its caller, an exception or a
// longjmp ends calls when it lands, and a fiber's calls end when it is first
// suspended. A return that matches nothing is passed over.

#ifndef FOOTFALL_FORMAT_EVENTENCODER_H
#define FOOTFALL_FORMAT_EVENTENCODER_H

#include "footfall/format/RingReader.h"

namespace footfall::image {

/// What is kept of a stream from one chunk to the next. Zeroes are a start.
struct StreamState {
  uint64_t Sequence, Time, Overhead;
  uint32_t Depth, Tid;
};

/// A Store has these members:
///   file::OpenCall *calls(uint32_t N)  room for N, with the old ones; or null
///   uint32_t *tokens(uint64_t N)       room for N; or null
///   uint8_t *times(uint64_t N)         the same
///   void noteLongCall(uint32_t Id)     one has taken at least Patience steps
template <typename Store> class EventEncoder {
public:
  EventEncoder(const Header &Facts, const RingReader &In, StreamState &State,
               Store &Memory)
      : Facts(Facts), In(In), State(State), Memory(Memory) {}

  uint64_t Patience = UINT64_MAX;

  struct Chunk {
    /// Without its Thread, CallsSize and Check.
    file::EventsHeader Head;
    Bytes Calls, Times;
  };

  /// Encodes some of the events before \p Until. False if there are none, or if
  /// memory has run out. Unless \p IsFinal, it stops short of an event that is
  /// not there yet, which a signal handler may have interrupted.
  bool next(uint64_t Until, bool IsFinal, Chunk &Out) {
    if (State.Sequence >= Until)
      return false;
    uint64_t First = State.Sequence, Most = Until - First;
    Most = Most < file::MostEventsInChunk ? Most : file::MostEventsInChunk;
    // Every event can open a call, and every open call can end.
    uint64_t Deepest = State.Depth + Most;
    constexpr uint64_t Words = sizeof(file::OpenCall) / sizeof(uint32_t);
    Stack = Memory.calls(static_cast<uint32_t>(Deepest));
    uint32_t *Room =
        Memory.tokens((Deepest + State.Depth) * Words + 2 * Deepest + 1);
    uint8_t *Times = Memory.times(Deepest + Most * 2 * (1 + sizeof(uint64_t)));
    if (!Stack || !Room || !Times)
      return false;

    // The tokens go after room for the deepest last stack, and the first stack
    // waits at the start. Both are moved up to the tokens at the end.
    uint32_t FirstDepth = State.Depth;
    uint32_t *Tokens = Room + (Deepest + FirstDepth) * Words;
    __builtin_memcpy(Room, Stack, FirstDepth * sizeof(file::OpenCall));
    if (!State.Time) {
      uint64_t Reading = findReading(First, In.end());
      State.Time = Reading ? (Reading >> file::StepBits) - 1 : Facts.Time.End;
    }
    Head = {.Begin = State.Time,
            .Overhead = State.Overhead,
            .Tid = State.Tid,
            .FirstDepth = FirstDepth,
            .LeastDepth = FirstDepth};
    Output To{Tokens, Times, State.Time, State.Overhead, FirstDepth};
    encodeUpTo(First + Most, IsFinal, To);
    if (To.Exits)
      *To.Token++ = To.Exits << file::TokenExitShift;

    uint32_t *Start = Tokens - (FirstDepth + To.Depth) * Words;
    for (uint64_t I = FirstDepth * Words; I--;)
      Start[I] = Room[I];
    __builtin_memcpy(Start + FirstDepth * Words, Stack,
                     To.Depth * sizeof(file::OpenCall));
    Head.End = State.Time = To.Time;
    Head.LastDepth = To.Depth;
    Head.NumExits = FirstDepth + Head.NumEntries - To.Depth;
    Head.NextSequence = State.Sequence;
    State.Overhead = To.Overhead;
    State.Depth = (Head.Flags & Head.IsCut) ? 0 : To.Depth;
    Out = {Head,
           {reinterpret_cast<const char *>(Start),
            (To.Token - Start) * sizeof(uint32_t)},
           {reinterpret_cast<const char *>(Times),
            static_cast<uint64_t>(To.Difference - Times)}};
    return State.Sequence != First;
  }

  /// For events whose beginning has been overwritten: opens the calls that they
  /// return from. Nothing must be open yet. A return to code without probes
  /// names no slot, so that call's is zero. A reader can name it by the calls
  /// within it, and it is left out if there are none.
  void openEnclosingCalls(uint64_t Until) {
    StreamState Start = State;
    NumOrphans = 0;
    HasEntered = false;
    CollectsOrphans = true;
    for (Chunk Ignored;
         next(Until, true, Ignored) && !(Head.Flags & Head.IsCut);) {
    }
    CollectsOrphans = false;
    State = Start;
    Stack = Memory.calls(NumOrphans + 1);
    while (Stack && State.Depth != NumOrphans) {
      const Orphan &O = Orphans[NumOrphans - 1 - State.Depth];
      Stack[State.Depth++] = {O.Slot, O.Stack};
    }
  }

private:
  using Kind = abi::EventKind;
  static constexpr uint32_t KindMask = 15, LapMask = 1;
  /// Stack pointers that are further apart are on different stacks.
  static constexpr uint32_t LargestStack = 1 << 28;
  /// How far back a chain of tail calls is searched for a circle.
  static constexpr uint32_t LongestChain = 16;
  /// How far ahead a return looks for a time.
  static constexpr uint32_t MostShared = 16;
  static constexpr uint32_t MostOrphans = 128;

  struct Output {
    uint32_t *Token;
    uint8_t *Difference;
    uint64_t Time, Overhead;
    uint32_t Depth, Exits = 0;
  };

  /// Acquire: the thread writes the time first.
  static bool load(const RawEvent &From, uint32_t Lap, RawEvent &To) {
    To.Stack = __atomic_load_n(&From.Stack, __ATOMIC_ACQUIRE) ^ Lap;
    To.Slot = From.Slot;
    To.Time = From.Time;
    return !(To.Stack & LapMask);
  }

  /// That of the first event from \p Sequence on that has one, or zero.
  uint64_t findReading(uint64_t Sequence, uint64_t Until) const {
    for (RawEvent E; Sequence < Until; ++Sequence)
      if (RingReader::Run R = In.runAt(Sequence);
          load(*R.Events, R.Lap, E) && E.Time)
        return E.Time;
    return 0;
  }

  /// \p Time is zero, or a reading that may be a little out of order.
  void addTime(Output &To, uint64_t Time) const {
    uint64_t Step = Time > To.Time ? Time - To.Time : 0;
    To.Overhead += Step ? Facts.Time.TimedCost : Facts.Time.SharedCost;
    addDifference(To, Step);
  }

  static void addDifference(Output &To, uint64_t Step) {
    To.Time += Step;
    *To.Difference++ = static_cast<uint8_t>(Step);
    if (Step >= file::LongDifference) [[unlikely]] {
      To.Difference[-1] = file::LongDifference;
      __builtin_memcpy(To.Difference, &Step, sizeof(Step));
      To.Difference += sizeof(Step);
    }
  }

  static void addToken(Output &To, uint32_t Id) {
    *To.Token++ = To.Exits << file::TokenExitShift | Id;
    To.Exits = 0;
  }

  void enter(Output &To, uint32_t Slot, uint32_t Pointer, uint64_t Time) {
    addToken(To, Slot & file::OpenCall::IdMask);
    addTime(To, Time);
    Stack[To.Depth++] = {Slot, Pointer, To.Time, To.Overhead};
    ++Head.NumEntries;
    HasEntered = true;
  }

  /// Returns what is left of \p Time for the next event to use.
  uint64_t leaveDownTo(Output &To, uint32_t Depth, uint64_t Time) {
    for (; To.Depth > Depth; Time = 0) {
      if (To.Exits == file::MostExitsInToken) [[unlikely]]
        addToken(To, file::OnlyExits);
      ++To.Exits;
      addTime(To, Time);
      const file::OpenCall &Call = Stack[--To.Depth];
      if (uint64_t Length = To.Time - Call.Entered;
          Length >= Patience && Call.Entered &&
          Length - Patience >= (To.Overhead - Call.Overhead) >>
              file::OverheadBits)
        Memory.noteLongCall(Call.Slot & Call.IdMask);
    }
    Head.LeastDepth = Depth < Head.LeastDepth ? Depth : Head.LeastDepth;
    return Time;
  }

  /// How many calls lie below the one that was made at \p Pointer, or all.
  uint32_t depthOf(uint32_t Depth, uint32_t Pointer) const {
    for (uint32_t I = Depth; I--;)
      if (Stack[I].Stack == Pointer &&
          (!(Stack[I].Slot & Stack[I].IsTail) || !I))
        return I;
    return Depth;
  }

  /// How many of the calls are not deeper in the stack than \p Pointer.
  uint32_t depthAbove(uint32_t Depth, uint32_t Pointer) const {
    while (Depth && Pointer - Stack[Depth - 1].Stack < LargestStack)
      --Depth;
    return Depth;
  }

  /// Tail calls can go round for ever. Each time round ends the last.
  uint32_t depthOfCircle(uint32_t Depth, uint32_t Slot) const {
    uint32_t I = Depth;
    for (; I && (Stack[I - 1].Slot & file::OpenCall::IsTail); --I)
      if (Stack[I - 1].Slot == Slot || Depth - I == LongestChain)
        return I - 1;
    return Depth;
  }

  /// False ends the chunk.
  bool encode(Output &To, const RawEvent &E) {
    uint32_t Id = (E.Slot - static_cast<uint32_t>(Facts.Base)) / Alignment;
    uint64_t Time = E.Time >> file::StepBits;
    switch (static_cast<Kind>(E.Slot & KindMask)) {
    case Kind::TailCall: {
      uint32_t Pointer = To.Depth ? Stack[To.Depth - 1].Stack : E.Stack;
      Id |= file::OpenCall::IsTail;
      enter(To, Id, Pointer,
            leaveDownTo(To, depthOfCircle(To.Depth, Id), Time));
      return true;
    }
    case Kind::Return: {
      uint32_t Depth = depthOf(To.Depth, E.Stack);
      if (Depth == To.Depth && Depth && Stack[Depth - 1].Slot == Id)
        --Depth;
      if (CollectsOrphans && Depth == To.Depth &&
          (Id || NumOrphans || HasEntered) && NumOrphans != MostOrphans &&
          !depthAbove(To.Depth, E.Stack)) {
        Orphans[NumOrphans++] = {Id, E.Stack};
        Depth = 0;
      }
      leaveDownTo(To, Depth, Time);
      return true;
    }
    case Kind::Landing:
      leaveDownTo(To, depthAbove(depthOf(To.Depth, E.Stack), E.Stack), Time);
      return true;
    case Kind::Callback:
      // Code without probes may have caught what an earlier callback threw.
      Time = leaveDownTo(To, depthAbove(To.Depth, E.Stack), Time);
      [[fallthrough]];
    case Kind::Call:
    case Kind::Interruption:
      enter(To, Id, E.Stack, Time);
      return true;
    case Kind::Stall:
      addToken(To, file::Stall);
      addDifference(To, E.Stack / 2);
      To.Overhead += uint64_t{E.Stack / 2} << file::OverheadBits;
      Head.StalledSteps += E.Stack / 2;
      return true;
    case Kind::Handover:
      Head.Tid = E.Slot / (KindMask + 1);
      State.Tid = E.Stack / 2;
      Head.Flags |= Head.IsCut;
      return false;
    case Kind::Cut:
      if (!To.Depth)
        return true;
      To.Time = Time > To.Time ? Time : To.Time;
      Head.Flags |= Head.IsCut;
      return false;
    default:
      return true;
    }
  }

  /// Nearly every event is a call, or a return from the newest call, soon after
  /// the event before it. The keeper has to be quicker than the program, so
  /// this loop does those and nothing else. Returns the first event that it
  /// left.
  ///
  /// It has just enough registers, which is why the lap is a constant.
  template <uint32_t Lap>
  [[gnu::noinline]] const RawEvent *encodeUsual(Output &To, const RawEvent *At,
                                                const RawEvent *End) {
    constexpr uint32_t OneExit = 1U << file::TokenExitShift;
    uint32_t *Token = To.Token, Exits = To.Exits * OneExit;
    uint8_t *Difference = To.Difference;
    uint64_t Time = To.Time, Overhead = To.Overhead;
    file::OpenCall *Top = Stack + To.Depth - 1;
    // Volatile, so that these are the ones that stay in memory. Going below the
    // lowest call so far is rare, and is left too.
    const file::OpenCall *volatile Floor =
        Stack + (Head.LeastDepth ? Head.LeastDepth - 1 : 0);
    const volatile uint32_t Base = static_cast<uint32_t>(Facts.Base);
    const volatile uint64_t SharedCost = Facts.Time.SharedCost,
                            TimedCost = Facts.Time.TimedCost;
    auto Advance = [&](uint64_t Reading) __attribute__((always_inline)) {
      uint64_t Next = Reading >> file::StepBits;
      if (Next <= Time) {
        *Difference++ = 0;
        Overhead += SharedCost;
        return true;
      }
      if (Next - Time >= file::LongDifference) [[unlikely]]
        return false;
      *Difference++ = static_cast<uint8_t>(Next - Time);
      Overhead += TimedCost;
      Time = Next;
      return true;
    };

    for (RawEvent E; At != End && load(*At, Lap, E); ++At) {
      // The builtin does nothing in code that may not use vector registers.
      asm("prefetcht0 1024(%0)" : : "r"(At));
      auto What = static_cast<Kind>(E.Slot & KindMask);
      if (What == Kind::Call) {
        if (!Advance(E.Time))
          break;
        uint32_t Id = (E.Slot - Base) / Alignment;
        *Token++ = Exits | Id;
        Exits = 0;
        *++Top = {Id, E.Stack, Time, Overhead};
        continue;
      }
      if (What == Kind::TailCall) [[unlikely]] {
        if ((Top->Slot & file::OpenCall::IsTail) || !Advance(E.Time))
          break;
        uint32_t Id = (E.Slot - Base) / Alignment;
        *Token++ = Exits | Id;
        Exits = 0;
        Top[1] = {Id | file::OpenCall::IsTail, Top->Stack, Time, Overhead};
        ++Top;
        continue;
      }
      if (What > Kind::Landing || Top == Floor || Top->Stack != E.Stack ||
          Exits >= file::MostExitsInToken * OneExit) [[unlikely]]
        break;
      if ((!E.Time && What == Kind::Return &&
           !(E.Time = readingAfter(At, End, Lap))) ||
          !Advance(E.Time))
        break;
      Exits += OneExit;
      // After a tail call, the same event ends the call below.
      if (Top--->Slot & file::OpenCall::IsTail) [[unlikely]]
        --At;
    }
    Head.NumEntries += Token - To.Token;
    To = {Token,
          Difference,
          Time,
          Overhead,
          static_cast<uint32_t>(Top + 1 - Stack),
          Exits / OneExit};
    return At;
  }

  static uint64_t readingAfter(const RawEvent *At, const RawEvent *End,
                               uint32_t Lap) {
    RawEvent E;
    for (const RawEvent *Next = At + 1; Next != End && load(*Next, Lap, E);) {
      if (E.Time) [[likely]]
        return E.Time;
      if (++Next == At + MostShared)
        break;
    }
    return 0;
  }

  void encodeUpTo(uint64_t Until, bool IsFinal, Output &To) {
    uint64_t &Sequence = State.Sequence;
    for (bool GoesOn = true; GoesOn && Sequence != Until;) {
      RingReader::Run R = In.runAt(Sequence);
      R.Count = R.Count < Until - Sequence ? R.Count : Until - Sequence;
      const RawEvent *At = R.Events, *End = At + R.Count;
      if (To.Depth && Patience == UINT64_MAX)
        At = R.Lap ? encodeUsual<1>(To, At, End) : encodeUsual<0>(To, At, End);
      Sequence += At - R.Events;
      if (At == End)
        continue;

      RawEvent E;
      if (!load(*At, R.Lap, E)) {
        if (!IsFinal)
          break;
        ++Sequence;
        continue;
      }
      if (!E.Time && static_cast<Kind>(E.Slot & KindMask) == Kind::Return) {
        uint64_t Limit = Sequence + MostShared;
        E.Time = findReading(Sequence + 1, Limit < In.end() ? Limit : In.end());
        if (!E.Time && !IsFinal && Limit >= In.end())
          break;
      }
      GoesOn = encode(To, E);
      ++Sequence;
    }
    if (To.Depth > file::DeepestTimeline - file::MostEventsInChunk)
      Head.Flags |= Head.IsCut;
  }

  struct Orphan {
    uint32_t Slot, Stack;
  };

  const Header &Facts;
  const RingReader &In;
  StreamState &State;
  Store &Memory;
  file::OpenCall *Stack = nullptr;
  file::EventsHeader Head{};
  bool CollectsOrphans = false, HasEntered = false;
  uint32_t NumOrphans = 0;
  Orphan Orphans[MostOrphans];
};

} // namespace footfall::image

#endif
