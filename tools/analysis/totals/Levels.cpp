// This comes after the filters, since they change which set has the most.

#include "analysis/totals/Levels.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {

static Index setOf(const Profile &P, Index Context) {
  return P.Threads[P.Contexts[Context].Thread].Set;
}

static std::vector<bool> findHighest(const Profile &P, MetricId Of) {
  std::vector<uint64_t> Levels(P.Sets.size());
  for (Index Top = 0; Top != P.Contexts.size(); Top = P.Contexts[Top].End)
    Levels[setOf(P, Top)] += P.total(Top)[Of];
  std::vector<bool> IsKept(P.Sets.size());
  IsKept[max_element(Levels) - Levels.begin()] = true;
  return IsKept;
}

/// A process is another one after exec, and starts again.
static std::vector<bool> findLast(const Profile &P) {
  auto KeyOf = [](const profile::Set &S) {
    return std::tuple(StringRef(S.Run.Host), S.Run.Lineage.front(),
                      S.Run.StartNs);
  };
  std::map<decltype(KeyOf(P.Sets[0])), uint32_t> Last;
  for (const profile::Set &S : P.Sets)
    Last[KeyOf(S)] = std::max(Last[KeyOf(S)], S.Run.SaveNumber);
  std::vector<bool> IsKept;
  IsKept.reserve(P.Sets.size());
  for (const profile::Set &S : P.Sets)
    IsKept.push_back(S.Run.SaveNumber == Last[KeyOf(S)]);
  return IsKept;
}

bool hasLevelsToSettle(const Profile &P) {
  return P.Sets.size() > 1 && any_of(P.Metrics, [](const Metric &M) {
           return M.IsLevel || M.IsFinal;
         });
}

void settleLevels(Profile &P) {
  for (MetricId Of :
       hasLevelsToSettle(P) ? P.Metrics.present() : std::vector<MetricId>()) {
    if (!P.Metrics[Of].IsLevel && !P.Metrics[Of].IsFinal)
      continue;
    std::vector<bool> IsKept =
        P.Metrics[Of].IsLevel ? findHighest(P, Of) : findLast(P);
    profile::ValueTable Own = std::move(P.Sums).release();
    for (Index I = 0; I != P.Contexts.size(); ++I)
      if (!IsKept[setOf(P, I)])
        Own.at(I, Of) = 0;
    P.Sums = profile::RunningSums(std::move(Own), P.Contexts.size());
    erase_if(P.Spots, [&](const profile::Spot &S) {
      return S.Of == Of && !IsKept[setOf(P, S.Context)];
    });
  }
}

} // namespace footfall::analysis
