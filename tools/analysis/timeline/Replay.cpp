// A merge. A track takes memory only from its first call to its last, and the
// more of them overlap, the fewer calls each may hold.

#include "analysis/timeline/Replay.h"
#include "analysis/timeline/Folding.h"

#include <queue>

using namespace llvm;
using footfall::profile::Track;

namespace footfall::analysis {
namespace {

constexpr size_t MostHeldInAll = 1 << 20, LeastHeldByOne = 256;
constexpr size_t FoldingWindow = 2048;

/// Reads tracks, and says how far it has got.
class Reading {
public:
  explicit Reading(const Excerpt &Part) : Part(Part) {
    for (const Track *T : Part.Tracks)
      Total += open(*T).numChunks();
  }

  CallReader open(const Track &T) { return {T, Part.Filter, Room}; }

  const TimedCall *next(CallReader &From, size_t MostHeld) {
    return From.next(MostHeld, [&](size_t NumChunks) {
      if (Part.Tell)
        Part.Tell(Done += NumChunks, Total);
    });
  }

private:
  const Excerpt &Part;
  Workspace Room;
  uint64_t Done = 0, Total = 0;
};

struct OpenTrack {
  CallReader Reader;
  Folder Lines;
  bool HasEnded = false;
  std::optional<TimedCall> Next;

  void advance(Reading &From, size_t MostHeld) {
    while (!(Next = Lines.take()) && !HasEnded) {
      const TimedCall *Call = From.next(Reader, MostHeld);
      if ((HasEnded = !Call))
        Lines.finish();
      else
        Lines.add(*Call);
    }
  }
};

} // namespace

void forEachCall(const Excerpt &Part, CallVisitor Visit) {
  Reading From(Part);
  for (const Track *T : Part.Tracks) {
    CallReader Reader = From.open(*T);
    while (const TimedCall *Call = From.next(Reader, SIZE_MAX))
      if (!Visit(*T, *Call))
        return;
  }
}

void replay(const Excerpt &Part, bool FoldsRepeats, CallVisitor Visit) {
  Reading From(Part);
  // Each track, and a time that its next call does not begin before.
  using Turn = std::pair<uint64_t, size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> Turns;
  for (auto [I, T] : enumerate(Part.Tracks))
    Turns.emplace(T->earliestNs(), I);

  std::vector<std::unique_ptr<OpenTrack>> Open(Part.Tracks.size());
  size_t NumOpen = 0;
  while (!Turns.empty()) {
    size_t I = Turns.top().second;
    Turns.pop();
    if (!Open[I]) {
      Open[I] = std::make_unique<OpenTrack>(
          OpenTrack{From.open(*Part.Tracks[I]),
                    Folder(FoldsRepeats ? FoldingWindow : 0)});
      ++NumOpen;
    } else if (!Visit(*Part.Tracks[I], *Open[I]->Next)) {
      return;
    }
    Open[I]->advance(From, std::max(MostHeldInAll / NumOpen, LeastHeldByOne));
    if (Open[I]->Next) {
      Turns.emplace(Open[I]->Next->StartNs, I);
    } else {
      Open[I].reset();
      --NumOpen;
    }
  }
}

CallCounts countCalls(const Profile &P, const Excerpt &Part) {
  std::vector<uint64_t> Counts(P.Functions.size() + 1);
  forEachCall(Part, [&](const Track &, const TimedCall &Call) {
    if (!Call.IsStall && !Call.BeganEarlier)
      ++Counts[std::min<size_t>(Call.Function, P.Functions.size())];
    return true;
  });
  CallCounts Result;
  for (auto [I, Count] : enumerate(Counts))
    if (Count)
      Result.emplace_back(I == P.Functions.size() ? None : I, Count);
  sort(Result, [&](const auto &A, const auto &B) {
    return std::tuple(B.second, P.nameOf(A.first), A.first) <
           std::tuple(A.second, P.nameOf(B.first), B.first);
  });
  return Result;
}

} // namespace footfall::analysis
