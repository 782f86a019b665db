// One track's calls, in the order in which they began, each with its end.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_TIMEDCALLS_H
#define FOOTFALL_ANALYSIS_TIMELINE_TIMEDCALLS_H

#include "analysis/filter/Focus.h"

namespace footfall::analysis {

struct TimedCall {
  /// By the clock, since the start of the earliest set.
  uint64_t StartNs, EndNs;
  /// Less the profiler's own time, unless this is a stall.
  uint64_t DurationNs;
  /// More than one once calls are folded. The start is then the first one's,
  /// the end the last one's, and the duration their total.
  uint64_t Count = 1;
  /// None for a stall, or if the file does not say.
  Index Function = None;
  /// The number of calls around it that pass the filter.
  uint32_t Depth = 0;
  bool IsStall = false, BeganEarlier = false, IsUnfinished = false;

  bool operator==(const TimedCall &) const = default;
};

/// A call that is too deep, too short or at the wrong time hides all within it.
struct CallFilter {
  /// Only the calls that are in it pass.
  Focus InFocus;
  uint32_t MostLevels = UINT32_MAX;
  /// A call passes if any part of it lies between these.
  uint64_t FromNs = 0, ToNs = UINT64_MAX;
  uint64_t LeastNs = 0;

  struct Rule {
    /// An ignored call hides all within it. A hidden one hides only itself.
    bool IsIgnored = false, IsHidden = false;
    /// Its module, if it is hidden where its caller is in the same one.
    Index CollapsesInto = None;
  };
  /// By function; empty for none.
  std::vector<Rule> Rules;
};

/// The memory for working on a chunk, which any number of readers can share.
struct Workspace {
  struct Span {
    trace::Instant Entry, Exit;
    /// Zero for a stall.
    trace::Id Slot;
    uint32_t Depth;
    bool IsOpen, BeganEarlier;
  };
  trace::EventReader Reader;
  std::vector<Span> Spans;
  std::vector<TimedCall> Calls;
};

class CallReader {
public:
  CallReader(const profile::Track &In, const CallFilter &Filter,
             Workspace &Room);

  /// Null at the end. It holds at most \p MostHeld calls until the next time,
  /// and pays for a small number by reading each chunk several times.
  template <typename Listener>
  const TimedCall *next(size_t MostHeld, Listener NoteChunksDone) {
    while (NextHeld == Held.size()) {
      size_t Before = Current;
      if (!refill(MostHeld))
        return nullptr;
      NoteChunksDone(Current - Before);
    }
    return &Held[NextHeld++];
  }

  /// Of the chunks that the filter's times take in.
  size_t numChunks() const { return End - First; }

private:
  struct Ending {
    trace::Instant At;
    bool IsUnfinished;
  };

  bool refill(size_t MostHeld);
  bool findSpans();
  uint32_t filterSpans();
  TimedCall describe(const Workspace::Span &S);
  Ending findEnding(uint32_t Depth);

  const profile::Track &In;
  const CallFilter &Filter;
  Workspace &Room;
  size_t First, Current, End;
  /// How many of the current chunk's calls have been held.
  size_t NumTaken = 0;
  std::vector<TimedCall> Held;
  size_t NextHeld = 0;
  /// Of the calls that the current chunk leaves open, where they are known.
  std::vector<std::optional<Ending>> Endings;
};

} // namespace footfall::analysis

#endif
