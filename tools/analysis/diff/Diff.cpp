// A figure that rests on n samples of weight w has a variance of n w². One that
// has no samples may still be as large as one of them, so that is the least.
//
// Counts in coarse contexts are dealt out by time, which need not follow them.
// No number of samples bounds that error, so such a change is never certain. A
// real one also shows in some function's own figures, which are exact.
//
// A comparison has hundreds of rows. At two standard deviations one in twenty
// would be marked as changed by chance, so the error is three.

#include "analysis/diff/Diff.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr double Deviations = 3;
/// For a run that ended before its first sample.
constexpr double FirstIntervalNs = 100'000;

uint64_t errorOf(double Variance) {
  constexpr double Largest = 1e18;
  return static_cast<uint64_t>(
      std::min(Deviations * std::sqrt(Variance), Largest));
}

double ratioOf(uint64_t A, uint64_t B) {
  return static_cast<double>(A) / static_cast<double>(B);
}

} // namespace

std::optional<MetricId> commonMetric(Profiles Both) {
  std::vector<MetricId> Candidates{metric::Cycles, metric::Time, metric::Calls,
                                   metric::Samples};
  if (Both.New->Chosen && !Both.New->has(metric::Cycles))
    Candidates.insert(Candidates.begin(), *Both.New->Chosen);
  append_range(Candidates, Both.New->Metrics.others());
  for (MetricId Of : Candidates)
    if (Both.Old->has(Of) && Both.New->has(Of))
      return Of;
  return std::nullopt;
}

bool Diff::knows(const Tallies &T, Column C, Owner Whose) const {
  return all_of(BothSides, [&](Side S) {
    return figureOf(*Both[S], T[S], C, Whose).Is != Figure::Unknown;
  });
}

bool Diff::isDealtOut(const Tallies &T, Column C) const {
  // A gate's sum is judged as it stands.
  if (C.Over == Extent::Self && T.Whose.Function == None)
    return false;
  return any_of(BothSides, [&](Side S) {
    const Profile &P = *Both[S];
    return P.HasEstimatedPaths && P.hasProbes() && P.Metrics[C.Of].IsExact &&
           figureOf(P, T[S], C, T.Whose).Is == Figure::Estimated;
  });
}

double Diff::varianceOf(Side S, const Tallies &T, Column C) const {
  MetricId M = C.Of;
  const Metric &Kind = Both[S]->Metrics[M];
  if (M != metric::Samples && (Kind.IsExact || !Both[S]->has(metric::Samples)))
    return 0;
  // What one sample stands for.
  auto StepIn = [&](const Values &Sum, uint64_t Samples, double Otherwise) {
    return M == metric::Samples ? 1
           : Kind.ForEachSample ? static_cast<double>(Kind.ForEachSample)
           : Samples            ? ratioOf(Sum[Kind.PartOf.value_or(M)], Samples)
                                : Otherwise;
  };
  const Values &Whole = Flats[S]->Total, &Part = T[S].over(C.Over);
  double Usual = StepIn(Whole, Whole[metric::Samples], FirstIntervalNs);
  return std::max(
      StepIn(Part, samplesBehind(*Both[S], T[S], C.Over, T.Whose), Usual) *
          static_cast<double>(Part[M]),
      Usual * Usual);
}

Change Diff::change(const Tallies &T, Column C) const {
  if (isDealtOut(T, C))
    return {{T.Old[C], T.New[C]}, std::max(T.Old[C], T.New[C])};
  double Variance = 0;
  for (Side S : BothSides) {
    double Calls = C.Over == Extent::Mean ? std::max(1UL, T[S].calls()) : 1;
    Variance += varianceOf(S, T, C) / (Calls * Calls);
  }
  return {{T.Old[C], T.New[C]}, errorOf(Variance)};
}

Mark Diff::markOf(Index Function, const Tallies &T) const {
  // Only samples find a function that a library calls.
  bool IsInLibrary =
      any_of(
          BothSides,
          [&](Side S) {
            return figureOf(*Both[S], T[S], {metric::Calls}, {Function}).Is ==
                   Figure::NotCounted;
          }) &&
      !T.Old.calls() && !T.New.calls();
  bool IsCounted =
      hasCalls(Function) && !IsInLibrary && !isDealtOut(T, {metric::Calls});
  auto IfKnown = [&](Column C) {
    return knows(T, C, {Function}) ? change(T, C) : Change();
  };
  Change Own = IfKnown({Of}), All = IfKnown({Of, Extent::Total});
  bool IsCertain = (IsCounted && calls(T).size()) || Own.isSignificant() ||
                   All.isSignificant();
  // Without counts, a function may be missing only because no sample fell in
  // it.
  if (ran(T.Old) != ran(T.New) && (!IsInLibrary || Own.size() || All.size()))
    return !IsCertain && !IsCounted ? Mark::WithinError
           : ran(T.Old)             ? Mark::Gone
                                    : Mark::New;
  if (IsCertain)
    return Mark::Changed;
  return Own.size() || All.size() || (hasCalls(Function) && calls(T).size())
             ? Mark::WithinError
             : Mark::Same;
}

std::optional<Cause> Diff::causeOf(Index Function, const Tallies &T) const {
  // A flat profile has no totals, but its own costs still divide by its calls.
  auto IsEven = [&](Side S) {
    return dividesByCalls(*Both[S], T[S], Of, Function);
  };
  if (!hasCalls(Function) || !knows(T, {Of}, {Function}) ||
      isDealtOut(T, {metric::Calls}) || !all_of(BothSides, IsEven))
    return std::nullopt;
  Change Own = self(T), Calls = calls(T);
  Cause Result{
      .EachCall = {ratioOf(Own.Old, Calls.Old), ratioOf(Own.New, Calls.New)},
      .CallsChanged = Calls.size() != 0};
  Result.FromCalls = Calls.delta() * Result.EachCall.Old;
  // In integers, so that an unchanged cost does not differ by a rounding.
  if (__uint128_t{Own.Old} * Calls.New == __uint128_t{Own.New} * Calls.Old) {
    Result.FromCalls = Own.delta();
    return Result;
  }
  Result.FromEachCall = Own.delta() - Result.FromCalls;
  double Scale = ratioOf(Calls.New, Calls.Old);
  uint64_t Error = errorOf(varianceOf(Side::Old, T, {Of}) * Scale * Scale +
                           varianceOf(Side::New, T, {Of}));
  Result.EachCallChanged =
      !Error || std::abs(Result.FromEachCall) > static_cast<double>(Error);
  return Result;
}

Rank Diff::rankOf(const Tallies &T, DiffOrder Order) const {
  Change First = has(Order.By.Of) ? change(T, Order.By) : Change();
  Change Own = self(T), All = total(T);
  Change Calls = has(metric::Calls) ? change(T, {metric::Calls}) : Change();
  auto Size = static_cast<double>(First.size());
  if (Order.IsByRatio && First.size())
    Size =
        First.Old && First.New ? std::abs(std::log(*First.ratio())) : HUGE_VAL;
  return {First.isSignificant(),
          Own.isSignificant() || All.isSignificant() || Calls.isSignificant(),
          std::bit_cast<uint64_t>(Size),
          Own.size(),
          All.size(),
          Calls.size(),
          All.New};
}

std::vector<Index> Diff::sorted(DiffOrder Order) const {
  std::vector<Index> Result;
  for (Index F = 0; F != numFunctions(); ++F)
    if (any_of(BothSides, [&](Side S) {
          return ran(S, F) && Both[S]->Functions[F].IsListed;
        }))
      Result.push_back(F);
  sortByRank(Result, [&](Index F) {
    return std::pair(rankOf(talliesOf(F), Order), NameOrder{function(F).Name});
  });
  return Result;
}

} // namespace footfall::analysis
