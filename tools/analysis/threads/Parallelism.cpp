// Each set has periods of a length of its own, which are dealt out over the
// common ones by how far they overlap.

#include "analysis/threads/Parallelism.h"

using namespace llvm;

namespace footfall::analysis {

static void addTo(Parallelism::Period &To, const trace::Activity::Period &From,
                  double Scale) {
  To.Running += static_cast<double>(From.RunningNs) * Scale;
  To.Runnable += static_cast<double>(From.RunnableNs) * Scale;
  To.LockWait += static_cast<double>(From.LockWaitNs) * Scale;
}

Parallelism measureParallelism(const Profile &P, size_t MostPeriods) {
  struct Placed {
    const trace::Activity *Of;
    /// Its last period is not whole.
    double Begin, Length;
  };
  Parallelism Result;
  std::vector<Placed> All;
  double Longest = 0;
  for (const profile::Set &S : P.Sets) {
    if (!S.IsSelected || !S.Threads || !S.Threads->PeriodNs || P.IsOfRange)
      continue;
    const trace::Activity &A = *S.Threads;
    Result.NumProcessors = std::max(Result.NumProcessors, A.NumProcessors);
    Result.WithThreadsNs.resize(
        std::max(Result.WithThreadsNs.size(), A.WithThreadsNs.size()));
    double Length = 0, Step = static_cast<double>(A.PeriodNs);
    for (auto [Sum, Ns] : zip(Result.WithThreadsNs, A.WithThreadsNs)) {
      Sum += Ns;
      Length += static_cast<double>(Ns);
    }
    // A pause is in the periods, and not in that sum.
    Length =
        std::max(Length, (static_cast<double>(A.Periods.size()) - 0.5) * Step);
    if (Length > 0)
      All.push_back({&A, 0, Length});
    Longest = std::max(Longest, Step);
  }
  if (All.empty())
    return Result;

  std::ranges::sort(All, {}, [](auto &Each) { return Each.Of->StartNs; });
  double End = 0;
  for (auto [I, Each] : enumerate(All)) {
    if (I)
      Each.Begin = std::min(
          End, All[I - 1].Begin + static_cast<double>(Each.Of->StartNs -
                                                      All[I - 1].Of->StartNs));
    End = std::max(End, Each.Begin + Each.Length);
  }
  size_t Count = std::clamp<size_t>(End / Longest, 1, MostPeriods);
  double Width = End / static_cast<double>(Count);
  Result.Periods.resize(Count);
  Result.PeriodNs = static_cast<uint64_t>(std::min(Width, 1e18));
  for (auto [Of, Begin, Length] : All)
    for (auto [I, Own] : enumerate(Of->Periods)) {
      auto Step = static_cast<double>(Of->PeriodNs);
      double From = Begin + static_cast<double>(I) * Step,
             To = std::min(From + Step, Begin + Length);
      addTo(Result.Mean, Own, 1 / End);
      for (size_t At = From / Width; At < Count && At * Width < To; ++At)
        addTo(Result.Periods[At], Own,
              (std::min(To, (At + 1) * Width) - std::max(From, At * Width)) /
                  (To - From) / Width);
    }
  return Result;
}

} // namespace footfall::analysis
