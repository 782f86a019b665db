// A subtree is compared with its elder sibling as it closes. Its own children
// are folded by then, so the two are equal only if their lines are.

#include "analysis/timeline/Folding.h"

namespace footfall::analysis {

void Folder::add(const TimedCall &Call) {
  uint64_t Elder = closeDownTo(Call.Depth);
  Open.push_back({NumTaken + Lines.size(), Elder});
  Lines.push_back({Call, 1});
}

void Folder::finish() {
  closeDownTo(0);
  Window = 0;
}

std::optional<TimedCall> Folder::take() {
  if (Lines.size() <= Window)
    return std::nullopt;
  TimedCall Oldest = Lines.front().Call;
  Lines.pop_front();
  ++NumTaken;
  return Oldest;
}

/// Returns the position of the last subtree that it closed.
uint64_t Folder::closeDownTo(uint32_t Depth) {
  uint64_t Closed = Nowhere;
  for (; Open.size() > Depth; Open.pop_back())
    Closed = fold(Open.back()) ? Open.back().Elder : Open.back().Own;
  return Closed;
}

bool Folder::fold(Frame F) {
  if (F.Elder == Nowhere || F.Elder < NumTaken ||
      F.Own - F.Elder != NumTaken + Lines.size() - F.Own)
    return false;
  auto Elder = Lines.begin() + (F.Elder - NumTaken);
  auto Own = Lines.begin() + (F.Own - NumTaken);
  auto IsWhole = [](const TimedCall &C) {
    return !C.BeganEarlier && !C.IsUnfinished;
  };
  auto AreAlike = [&](const Line &A, const Line &B) {
    return A.Call.Function == B.Call.Function && A.Call.Depth == B.Call.Depth &&
           A.Call.IsStall == B.Call.IsStall && IsWhole(A.Call) &&
           IsWhole(B.Call) && (&A == &*Elder || A.Run == B.Run);
  };
  if (!std::equal(Elder, Own, Own, AreAlike))
    return false;
  ++Elder->Run;
  for (auto From = Own; From != Lines.end(); ++From, ++Elder) {
    Elder->Call.Count += From->Call.Count;
    Elder->Call.DurationNs += From->Call.DurationNs;
    Elder->Call.EndNs = From->Call.EndNs;
  }
  Lines.erase(Own, Lines.end());
  return true;
}

} // namespace footfall::analysis
