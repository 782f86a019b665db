// Folds each run of identical subtrees into one, in a stream of calls.

#ifndef FOOTFALL_ANALYSIS_TIMELINE_FOLDING_H
#define FOOTFALL_ANALYSIS_TIMELINE_FOLDING_H

#include "analysis/timeline/TimedCalls.h"

#include <deque>

namespace footfall::analysis {

/// Two subtrees are identical if they have the same calls in the same order,
/// whatever their times. A call with no start or no end is like no other.
class Folder {
public:
  /// Subtrees fold if two of them, each folded, fit in \p Window lines.
  explicit Folder(size_t Window) : Window(Window) {}

  /// In preorder.
  void add(const TimedCall &Call);
  void finish();

  /// Nothing if it needs more calls first, or has none left.
  std::optional<TimedCall> take();

private:
  struct Line {
    TimedCall Call;
    /// How often it comes in a row, in one call of its parent.
    uint64_t Run;
  };
  /// The positions of an open call's line, and of its elder sibling's.
  struct Frame {
    uint64_t Own, Elder;
  };
  static constexpr uint64_t Nowhere = UINT64_MAX;

  uint64_t closeDownTo(uint32_t Depth);
  bool fold(Frame F);

  size_t Window;
  std::deque<Line> Lines;
  /// The position of the first of them.
  uint64_t NumTaken = 0;
  std::vector<Frame> Open;
};

} // namespace footfall::analysis

#endif
