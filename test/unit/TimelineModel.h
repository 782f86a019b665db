// A random thread for the timeline's tests: the raw events that it would write,
// and the calls that they stand for. A step is a nanosecond.

#ifndef FOOTFALL_TEST_UNIT_TIMELINEMODEL_H
#define FOOTFALL_TEST_UNIT_TIMELINEMODEL_H

#include "analysis/timeline/TimedCalls.h"

#include <rapidcheck.h>

namespace footfall::model {

/// Even while RapidCheck's sizes are small.
template <typename T> T between(T Least, T Most) {
  return *rc::gen::resize(100, rc::gen::inRange<T>(Least, Most + 1));
}

constexpr uint64_t Base = uint64_t{7} << 30, Begin = 1000;
constexpr uint32_t FirstSlot = 100, NumFunctions = 6;
/// In whole steps.
constexpr uint64_t TimedCost = 3, SharedCost = 1;

class Thread {
public:
  struct Call {
    analysis::TimedCall Seen;
    /// The numbers of its events.
    uint64_t Entry, Exit = UINT64_MAX;
  };

  /// Nothing for a place that was claimed and never written.
  std::vector<std::optional<image::RawEvent>> Events;
  /// In the order in which they began.
  std::vector<Call> Calls;
  uint64_t Now = Begin + 1;

  void call(uint32_t Function, abi::EventKind How = abi::EventKind::Call,
            bool ReadsClock = true) {
    bool IsTail = How == abi::EventKind::TailCall;
    uint32_t Pointer = Open.empty() ? 1U << 20 : Open.back().Pointer - 64;
    add(How, FirstSlot + Function, Pointer, ReadsClock);
    Overhead += ReadsClock ? TimedCost : SharedCost;
    Calls.push_back({{.StartNs = Now - Begin,
                      .Function = Function,
                      .Depth = static_cast<uint32_t>(Open.size())},
                     Events.size() - 1});
    Open.push_back({Calls.size() - 1, Overhead, Pointer, How});
    Open.back().Pointer = IsTail ? Open.end()[-2].Pointer : Pointer;
  }

  /// Ends the call at \p Depth or the one that it is a tail of, and all above.
  void leave(size_t Depth, abi::EventKind How = abi::EventKind::Return) {
    while (Open[Depth].How == abi::EventKind::TailCall)
      --Depth;
    Frame Last = Open[Depth];
    add(How,
        Last.How == abi::EventKind::Call
            ? FirstSlot + Calls[Last.Index].Seen.Function
            : 0,
        Last.Pointer);
    for (uint64_t Cost = TimedCost; Open.size() != Depth; Cost = SharedCost) {
      Overhead += Cost;
      Calls[Open.back().Index].Exit = Events.size() - 1;
      close();
    }
  }

  void stall(uint32_t Length) {
    Calls.push_back({{.StartNs = Now - Begin,
                      .EndNs = Now - Begin + Length,
                      .DurationNs = Length,
                      .Depth = static_cast<uint32_t>(Open.size()),
                      .IsStall = true},
                     Events.size()});
    Events.emplace_back(image::RawEvent{
        Now << file::StepBits, static_cast<uint32_t>(abi::EventKind::Stall),
        2 * Length});
    Now += Length;
    Overhead += Length;
  }

  /// As at the end of the set.
  void abandon() {
    while (!Open.empty()) {
      Calls[Open.back().Index].Seen.IsUnfinished = true;
      close();
    }
  }

  size_t depth() const { return Open.size(); }

  void actPlainly() {
    if (Open.empty() || (Open.size() < 40 && between(0, 1)))
      call(between(0U, NumFunctions - 1));
    else
      leave(Open.size() - 1);
  }

  void act() {
    using Kind = abi::EventKind;
    uint32_t Function = between(0U, NumFunctions - 1);
    switch (Open.empty() ? -1 : between(0, 40)) {
    case 0:
    case 1:
    case 2:
      return isInTailChain(Function) ? void() : call(Function, Kind::TailCall);
    case 3:
      return leave(between<size_t>(0, Open.size() - 1), Kind::Landing);
    case 4:
      return call(Function, Kind::Callback);
    case 5:
      return call(Function, Kind::Interruption);
    case 6:
      return call(Function, Kind::Call, /*ReadsClock=*/false);
    case 7:
      return stall(between(1U, 600U));
    case 8:
      return void(Events.emplace_back());
    case 9:
      // Deep enough that one token cannot hold the exits.
      for (int I = 0; I != 20; ++I)
        call(Function);
      return;
    case 10:
      add(Kind::Cut, 0, 0);
      return abandon();
    default:
      return actPlainly();
    }
  }

  std::vector<analysis::TimedCall> expected() const {
    std::vector<analysis::TimedCall> Result;
    Result.reserve(Calls.size());
    for (const Call &C : Calls)
      Result.push_back(C.Seen);
    return Result;
  }

private:
  struct Frame {
    size_t Index;
    uint64_t Overhead;
    uint32_t Pointer;
    abi::EventKind How;
  };

  void add(abi::EventKind What, uint32_t Slot, uint32_t Pointer,
           bool ReadsClock = true) {
    // Either side of the longest difference that fits in a byte.
    if (ReadsClock)
      Now += between(0, 7) ? between(1, 12) : between(253, 257);
    Events.emplace_back(
        image::RawEvent{ReadsClock ? Now << file::StepBits : 0,
                        static_cast<uint32_t>(Base + Slot * image::Alignment +
                                              static_cast<uint32_t>(What)),
                        Pointer});
  }

  void close() {
    analysis::TimedCall &C = Calls[Open.back().Index].Seen;
    C.EndNs = Now - Begin;
    uint64_t Length = C.EndNs - C.StartNs;
    C.DurationNs = Length - std::min(Length, Overhead - Open.back().Overhead);
    Open.pop_back();
  }

  bool isInTailChain(uint32_t Function) const {
    for (size_t I = Open.size(); Open[--I].How == abi::EventKind::TailCall;)
      if (Calls[Open[I].Index].Seen.Function == Function)
        return true;
    return false;
  }

  std::vector<Frame> Open;
  uint64_t Overhead = 0;
};

} // namespace footfall::model

#endif
