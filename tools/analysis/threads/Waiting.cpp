// The sleep of a thread that is alone holds its whole program up, so it is not
// set aside as a pool's is.

#include "analysis/threads/Waiting.h"
#include "analysis/totals/UserCode.h"

#include <map>

using namespace llvm;

namespace footfall::analysis {

std::optional<WaitingParts> splitWaiting(const Profile &P, const Values &Sum) {
  std::optional<MetricId> Idle = P.Metrics.findOfWaits(profile::Idle),
                          Lock = P.Metrics.findOfWaits(profile::LockWait),
                          Ready = P.Metrics.findOfWaits(profile::Runnable);
  if (!Idle || !Lock || !Ready)
    return std::nullopt;
  uint64_t Known = Sum[*Idle] + Sum[*Lock] + Sum[*Ready];
  return WaitingParts{Sum[*Idle], Sum[*Lock], Sum[*Ready],
                      std::max(Sum[metric::Waiting], Known) - Known};
}

bool isMinorWait(const Profile &P, MetricId Of) {
  constexpr uint64_t BusyOverMuch = 20;
  std::optional<MetricId> Active = P.Metrics.findOfWaits(profile::Active);
  if (!P.Metrics[Of].IsOfWaits || !Active)
    return false;
  uint64_t BusyNs = P.whole()[*Active],
           Ns = Of == Active ? P.whole()[metric::Time] - BusyNs : P.whole()[Of];
  return Ns <= BusyNs / BusyOverMuch;
}

std::optional<MetricId> findWorkMetric(const Profile &P) {
  constexpr uint64_t TimeOverMuch = 4;
  std::optional<MetricId> Idle = P.Metrics.findOfWaits(profile::Idle);
  if (!Idle || P.Chosen)
    return std::nullopt;
  std::vector<uint64_t> TimeNs(P.Sets.size()), AsleepNs(P.Sets.size());
  for (Index Root = 0; Root != P.Contexts.size(); Root = P.Contexts[Root].End) {
    const profile::Thread &T = P.Threads[P.Contexts[Root].Thread];
    TimeNs[T.Set] += P.total(Root)[metric::Time];
    AsleepNs[T.Set] += std::min(P.total(Root)[*Idle], T.AsleepNs);
  }
  uint64_t Ns = P.whole()[*Idle];
  for (auto [S, Time, Asleep] : zip_equal(P.Sets, TimeNs, AsleepNs)) {
    uint64_t BesideOthersNs = Time - std::min(Time, S.Run.ElapsedNs);
    Ns -= Asleep - std::min(Asleep, BesideOthersNs);
  }
  return Ns > P.whole()[metric::Time] / TimeOverMuch
             ? P.Metrics.findOfWaits(profile::Active)
             : std::nullopt;
}

bool leadsWithWork(const Profile &P) {
  return P.Chosen && P.Chosen == P.Metrics.findOfWaits(profile::Active);
}

std::vector<IdlePlace> findIdlePlaces(const Profile &P) {
  std::optional<MetricId> Idle = P.Metrics.findOfWaits(profile::Idle);
  UserCode Users(P);
  std::map<std::pair<Index, Index>, uint64_t> Sums;
  for (Index I = 0; Idle && I != P.Contexts.size(); ++I) {
    uint64_t Ns = P.self(I)[*Idle];
    if (auto Stack = Ns ? Users.stackOf(I) : SmallVector<UserCode::Frame>();
        !Stack.empty())
      Sums[{Stack.back().Function,
            Stack.size() > 1 && Users.has(Stack.end()[-2].Function)
                ? Stack.end()[-2].Function
                : None}] += Ns;
  }
  std::vector<IdlePlace> Places;
  Places.reserve(Sums.size());
  for (auto [Key, Ns] : Sums)
    Places.push_back({Key.first, Key.second, Ns});
  sortByRank(Places, [](const IdlePlace &Each) { return Each.Ns; });
  return Places;
}

} // namespace footfall::analysis
