// The timeline's part of the model. Events stay in their files; this says where
// they are, whose they are, and what their ids and times mean.

#ifndef FOOTFALL_PROFILE_TIMELINE_H
#define FOOTFALL_PROFILE_TIMELINE_H

#include "trace/Trace.h"

namespace footfall::profile {

/// Things refer to each other by their index in the Profile.
using Index = uint32_t;
constexpr Index None = UINT32_MAX;

/// What an event's slot calls. Ids are dense but for the gaps that rings leave,
/// so they are kept in pages.
class SlotTable {
public:
  struct Callee {
    /// None if the file does not say.
    Index Function = None;
    /// If not zero: directly inside a call of that slot, this is the same call.
    trace::Id Repeats = 0;

    bool repeats(trace::Id Outer) const { return Repeats && Repeats == Outer; }
  };

  Callee operator[](trace::Id Slot) const {
    uint32_t Code = codeOf(Slot);
    if (Code >= FirstUnusual) [[unlikely]]
      return Unusual[None - Code];
    return {Code};
  }

  void prefetch(trace::Id Slot) const { __builtin_prefetch(&codeOf(Slot)); }

  void set(trace::Id Slot, Callee To) {
    uint32_t Page = Slot / PageSize;
    Pages.resize(std::max<size_t>(Pages.size(), Page + 2));
    if (!Pages[Page]) {
      Pages[Page] = Codes.size();
      Codes.resize(Codes.size() + PageSize, None);
    }
    if (To.Repeats)
      Unusual.push_back(To);
    Codes[Pages[Page] + Slot % PageSize] =
        To.Repeats ? None - (Unusual.size() - 1) : To.Function;
  }

  /// \p Ids has each function's new index.
  void renumber(llvm::ArrayRef<Index> Ids) {
    for (uint32_t &Code : Codes)
      if (Code < FirstUnusual)
        Code = Ids[Code];
    for (Callee &To : Unusual)
      if (To.Function != None)
        To.Function = Ids[To.Function];
  }

private:
  const uint32_t &codeOf(trace::Id Slot) const {
    size_t Page = std::min<size_t>(Slot / PageSize, Pages.size() - 1);
    return Codes[Pages[Page] + Slot % PageSize];
  }

  static constexpr uint32_t PageSize = 128;
  static constexpr uint32_t FirstUnusual = 1U << 31;
  /// Where each starts in Codes. Empty ones share a start, and the last is one.
  std::vector<uint32_t> Pages{0};
  /// A function, or an index in Unusual that counts down from None. They are
  /// small because a full pass spends much of its time waiting for them.
  std::vector<uint32_t> Codes = std::vector<uint32_t>(PageSize, None);
  std::vector<Callee> Unusual{{None, 0}};
};

/// One set's events.
struct Timeline {
  std::shared_ptr<const trace::EventIndex> Events;
  file::TimelineFacts Facts;
  SlotTable Slots;
  /// The calls that both the caller and the runtime recorded.
  uint64_t NumRepeated = 0;
  /// Of the set, since the start of the earliest one.
  uint64_t BeginNs = 0;

  uint64_t lengthNs(uint64_t Steps) const {
    return static_cast<__uint128_t>(Steps) * Facts.Rate >> file::RateBits;
  }

  /// Since the start of the earliest set, and never before this one's.
  uint64_t timeNs(uint64_t Step) const {
    return BeginNs + lengthNs(std::max(Step, Facts.Begin) - Facts.Begin);
  }

  /// For file::EventsStopped. The chunk that found no room is missing too.
  uint64_t stoppedNs() const {
    uint64_t Newest = 0;
    for (const trace::EventChunk &Chunk : Events->Chunks)
      Newest = std::max(Newest, Chunk.Head.End);
    return timeNs(std::min(Newest, Facts.StoppedAt));
  }

  /// Less the cost of the probes, and any stalls.
  uint64_t durationNs(trace::Instant From, trace::Instant To) const {
    // The cost is an estimate, and can be more than the length.
    uint64_t Own = std::max<int64_t>(
        0, static_cast<int64_t>(((To.Time - From.Time) << file::OverheadBits) -
                                (To.Overhead - From.Overhead)));
    // Scaled so that the answer is the product's upper half. A step would have
    // to take 256 ns to overflow it.
    constexpr uint32_t Scale = 64 - file::RateBits - file::OverheadBits;
    return static_cast<__uint128_t>(Own) * (Facts.Rate << Scale) >> 64;
  }
};

/// An unbroken stretch of one thread's events: each chunk starts with the calls
/// that the one before left open.
struct Track {
  Index Thread;
  /// Threads that took turns with one tree have ids of their own.
  uint32_t Tid;
  const Timeline *Of;
  /// Never empty.
  std::vector<const trace::EventChunk *> Chunks;
  /// The step at which calls that get no exit are taken to end.
  uint64_t End = 0;

  uint64_t beginNs() const { return Of->timeNs(Chunks.front()->Head.Begin); }
  /// No call of it begins before this.
  uint64_t earliestNs() const {
    return Chunks.front()->Head.FirstDepth ? Of->BeginNs : beginNs();
  }

  /// Whether the timeline lacks the start of a call in a chunk's first stack.
  bool beganEarlier(const file::OpenCall &Call) const {
    return !Call.Entered || (Call.Entered < Of->Facts.Begin &&
                             Call.Entered <= Chunks.front()->Head.Begin);
  }

  /// Where such a call began, or else where it is first known to be open.
  trace::Instant entryOf(const file::OpenCall &Call) const {
    if (!beganEarlier(Call))
      return {Call.Entered, Call.Overhead};
    const file::EventsHeader &First = Chunks.front()->Head;
    return {std::max(Call.Entered ? 0 : First.Begin, Of->Facts.Begin),
            First.Overhead};
  }
};

} // namespace footfall::profile

#endif
