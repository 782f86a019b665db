// Decides whether a figure is known, and how rows rank.

#include "analysis/totals/Figures.h"

#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace footfall::analysis {

bool hasCallsTo(const Profile &P, Index Callee) {
  return P.has(metric::Calls) && P.HasArcCounts &&
         (Callee == None || P.Functions[Callee].HasCalls);
}

/// A sample of an event stands for all since the last, wherever those were.
static bool restsOnFewEvents(const Profile &P, const Figures &Row, Column C) {
  const Metric &M = P.Metrics[C.Of];
  uint64_t Amount = Row.over(C.Over)[C.Of];
  return P.hasProbes() && !M.IsExact && !M.isTime() && M.ForEachSample > 1 &&
         Amount && Amount < FewSamples * M.ForEachSample;
}

static Figure::Status statusOf(const Profile &P, const Figures &Row, Column C,
                               Owner Of) {
  const profile::Function *F =
      Of.Function == None ? nullptr : &P.Functions[Of.Function];
  bool IsOwn = C.Over == Extent::Self;
  if (C.Of == metric::Calls && !Row[C] && F && F->HasUncountedCalls &&
      (IsOwn || Of.Part == Owner::Arc))
    return Figure::NotCounted;
  if (C.Of == metric::Calls && Of.Part == Owner::Arc)
    return !hasCallsTo(P, Of.Function) || (!Row[C] && F && F->HasUnknownCallers)
               ? Figure::Unknown
           : P.HasEstimatedSelves ? Figure::Estimated
                                  : Figure::Measured;
  if (!P.has(C.Of) || (IsOwn ? Of.Part == Owner::Arc : !P.HasTotals) ||
      (C.Of == metric::Calls && IsOwn && F && !F->HasCalls))
    return Figure::Unknown;
  if (C.Of == metric::Cycles && F) {
    if (F->HasUnevenCycles)
      return Figure::Unknown;
    // Code without counters has cycles only in what it calls back.
    if (!F->HasCycles && !Row.Self[C.Of] && !Row[C] && Of.Part != Owner::Arc)
      return Figure::NotCounted;
  }
  if (P.Metrics[C.Of].IsEstimate || restsOnFewEvents(P, Row, C) ||
      (F && F->IsSplitByCycles && (IsOwn || F->IsInlined) &&
       !P.Metrics[C.Of].IsExact))
    return Figure::Estimated;
  if (P.HasSampledPaths && !P.Metrics[C.Of].IsExact)
    return C.Over == Extent::Mean ? statusOf(P, Row, {metric::Calls}, Of)
                                  : Figure::Measured;
  bool IsEstimate = (Of.Part == Owner::Path && P.HasEstimatedPaths &&
                     (Of.IsCoarse || !P.HasSampledPaths)) ||
                    (P.HasEstimatedTotals && !IsOwn) || P.HasEstimatedSelves;
  return IsEstimate ? Figure::Estimated : Figure::Measured;
}

Figure figureOf(const Profile &P, const Figures &Row, Column C, Owner Of) {
  if (C.Over == Extent::Mean &&
      (!dividesByCalls(P, Row, C.Of, Of.Function) ||
       statusOf(P, Row, {metric::Calls}, Of) == Figure::Unknown))
    return {};
  return {Row[C], statusOf(P, Row, C, Of)};
}

std::optional<uint64_t> valueForScripts(const Profile &P, const Figures &Row,
                                        Column C, Owner Of) {
  Figure F = figureOf(P, Row, C, Of);
  return C.Of == metric::Calls && F.Is == Figure::NotCounted ? 0 : F.known();
}

std::vector<MetricId> notableMetrics(const Profile &P) {
  constexpr uint64_t WholeOverMuch = 10, ManyFaults = 10000;
  std::vector<MetricId> Others = P.Metrics.others();
  erase_if(Others, [&](MetricId Of) {
    const Metric &M = P.Metrics[Of];
    return M.IsOfWaits ||
           (M.IsRoutine &&
            P.whole()[Of] < (M.isTime() ? std::max(P.whole()[metric::Running] /
                                                       WholeOverMuch,
                                                   FewSamples * M.ForEachSample)
                                        : ManyFaults));
  });
  return Others;
}

uint64_t samplesBehind(const Profile &P, const Figures &Row, Extent Over,
                       Owner Of) {
  const Values &Part = Row.over(Over);
  bool IsSplit =
      Of.IsWithinFunction ||
      (Of.Function != None && P.Functions[Of.Function].IsSplitByAddress);
  bool IsWholeCall =
      Over != Extent::Self && (Row.calls() || Of.IsWithinFunction);
  if (!P.AddressPeriodNs || !Part[metric::Running])
    return Part[metric::Samples];
  uint64_t Addresses = divideNearest(Part[metric::Time], P.AddressPeriodNs);
  if (IsSplit && !IsWholeCall)
    return std::max<uint64_t>(std::min(Part[metric::Samples], Addresses), 1);
  // The error of the probes' time adds to that of the whole.
  auto Samples = static_cast<double>(Part[metric::Samples]);
  return std::llround(
      std::ceil(Samples / (1 + P.ProbeRatio * Samples /
                                   static_cast<double>(Addresses + 1))));
}

Rank rankOf(const Figures &Row, Column By) {
  const Values &Next = Row.over(By.Over);
  // The bits of positive doubles are in the same order as they are.
  return {By.Over == Extent::Mean ? std::bit_cast<uint64_t>(Row.mean(By.Of))
                                  : Row[By],
          Row.Total[By.Of],
          Row.Total[metric::Time],
          Next[metric::Cycles],
          Next[metric::Samples],
          Row.Total[metric::Cycles],
          Row.Total[metric::Samples],
          Row.calls()};
}

} // namespace footfall::analysis
