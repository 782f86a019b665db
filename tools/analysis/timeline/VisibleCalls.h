// What can be seen of a timeline at a given width, for a bounded amount of work
// however long the window is.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_VISIBLECALLS_H
#define FOOTFALL_ANALYSIS_TIMELINE_VISIBLECALLS_H

#include "analysis/filter/Choice.h"

#include "llvm/ADT/DenseMap.h"

namespace footfall::analysis {

struct VisibleCall {
  uint64_t StartNs, EndNs;
  /// Less the profiler's own time.
  uint64_t DurationNs;
  /// None for a stall.
  Index Function;
  uint16_t Depth;
  /// It stands for calls that are each narrower than a column. The times are
  /// those of the columns, and the function is that of their longest call.
  bool IsCrowd = false;
  /// The timeline lacks its start, or its end.
  bool BeganEarlier = false, IsUnfinished = false;
};

/// It remembers what it has read, so later windows cost less.
class VisibleCalls {
public:
  static constexpr uint32_t MostLevels = 256;

  /// It follows the focus, and the marks that ignore or hide a function.
  explicit VisibleCalls(Choice Chosen) : Chosen(std::move(Chosen)) {}

  struct Picture {
    /// One for each track. Crowds come first.
    std::vector<std::vector<VisibleCall>> Tracks;
    /// Its columns are wider than was asked. The next picture will be finer.
    bool IsCoarse = false;
  };

  /// A column's width is a power of two, so there are between half of
  /// \p Columns and all of them. Every call that is twice that wide is in it.
  /// It reads about \p MostEvents, beyond those at the window's edges.
  Picture look(llvm::ArrayRef<const profile::Track *> Tracks, TimeRange Window,
               uint32_t Columns, uint64_t MostEvents);

  /// A call that is open at one end of a chunk.
  struct Border {
    trace::Instant Entry, Exit;
    Index Function;
    /// MostLevels if it does not show.
    uint16_t Depth;
    bool BeganEarlier = false, IsUnfinished = false;
  };

  /// One chunk, with columns of 2^Shift nanoseconds.
  struct Digest {
    uint32_t Shift;
    /// Wide ones, and the longest of each column's narrow ones.
    std::vector<VisibleCall> Inner;
    /// The outermost of each. Those that it ends have their exits.
    std::vector<Border> First, Last;
    trace::Instant End;
  };

private:
  struct Plan;

  Plan plan(const profile::Track &In, TimeRange Window, uint32_t Shift) const;
  const Digest *known(const trace::EventChunk &Chunk, uint32_t Shift) const;
  Digest digest(const profile::Track &In, const trace::EventChunk &Chunk,
                TimeRange Kept, uint32_t Shift);
  const Digest &learn(const profile::Track &In, const trace::EventChunk &Chunk,
                      uint32_t Shift);
  std::vector<VisibleCall> draw(const profile::Track &In, TimeRange Window,
                                uint32_t Shift);

  Choice Chosen;
  trace::EventReader Reader;
  llvm::DenseMap<const trace::EventChunk *, std::unique_ptr<Digest>> Digests;
  size_t NumRemembered = 0;
  /// Forgetting now would make the same window start over.
  bool IsRefining = false;
};

} // namespace footfall::analysis

#endif
