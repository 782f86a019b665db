// The sets that one process saved follow one another.

#include "analysis/heap/HeapPlot.h"
#include "analysis/totals/UserCode.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {

/// Null if no set has a history.
static const profile::Set *findHighest(const Profile &P) {
  const profile::Set *Best = nullptr;
  uint64_t Most = 0;
  for (const profile::Set &S : P.Sets)
    if (S.IsSelected && S.Heap && !P.IsOfRange)
      for (const profile::HeapHistory::Moment &M : S.Heap->Moments)
        if (M.IsPeak && M.Bytes > Most) {
          Best = &S;
          Most = M.Bytes;
        }
  return Best;
}

HeapPlot plotHeap(const Profile &P, size_t MostHolders) {
  const profile::Set *Highest = findHighest(P);
  if (!Highest)
    return {};
  struct Found {
    const profile::HeapHistory::Moment *Of;
    bool IsPeak;
    std::map<Index, uint64_t> Held;
  };
  std::vector<Found> All;
  std::map<Index, uint64_t> Most;
  UserCode Users(P);
  for (const profile::Set &S : P.Sets) {
    if (!S.Heap || S.Run.Host != Highest->Run.Host ||
        S.Run.Lineage.front() != Highest->Run.Lineage.front())
      continue;
    for (const profile::HeapHistory::Moment &M : S.Heap->Moments) {
      All.push_back({&M, M.IsPeak && &S == Highest});
      for (auto [Which, Bytes] : M.Holders) {
        ArrayRef<Index> Stack = S.Heap->Stacks[Which];
        const Index *Own =
            find_if(Stack.drop_back(), [&](Index F) { return Users.has(F); });
        Most[*Own] = std::max(Most[*Own], All.back().Held[*Own] += Bytes);
      }
    }
  }
  sortByRank(All, [](const Found &Each) { return ~Each.Of->AtNs; });

  HeapPlot Plot;
  append_range(Plot.Holders, make_first_range(Most));
  sortByRank(Plot.Holders, [&](Index F) { return Most[F]; });
  Plot.Holders.resize(std::min(Plot.Holders.size(), MostHolders));
  for (Found &Each : All) {
    Plot.Peak = Each.IsPeak ? Plot.Moments.size() : Plot.Peak;
    Plot.Moments.push_back(
        {Each.Of->AtNs - All.front().Of->AtNs, Each.Of->Bytes});
    uint64_t Left = Each.Of->Bytes;
    for (Index F : Plot.Holders)
      Left -=
          Plot.Moments.back().Held.emplace_back(std::min(Each.Held[F], Left));
  }
  return Plot;
}

} // namespace footfall::analysis
