// A figure that rests on n samples of weight w has a variance of n w². One that
// has no samples may still be as large as one of them, so that is the least.
//
// A comparison has hundreds of rows. At two standard deviations one in twenty
// would be marked as changed by chance, so the error is three.

#include "analysis/diff/Diff.h"
#include "analysis/totals/Recursion.h"

#include <cmath>

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr double Deviations = 3;
/// For a run that ended before its first sample.
constexpr double FirstIntervalNs = 100'000;

Change changeOf(Sides<Amount> Amounts, Sides<double> Steps) {
  double Variance = 0;
  for (Side S : BothSides)
    Variance += std::max(Amounts[S].Variance, Steps[S] * Steps[S]);
  constexpr double Largest = 1e18;
  return {{Amounts.Old.value(), Amounts.New.value()},
          static_cast<uint64_t>(
              std::min(Deviations * std::sqrt(Variance), Largest))};
}

double ratioOf(uint64_t A, uint64_t B) {
  return static_cast<double>(A) / static_cast<double>(B);
}

Amount amountOf(Figure F, double Step, const Cost &C, uint64_t Calls) {
  uint64_t Value = F == Figure::Cycles ? C.RawCycles : valueOf(F, C, Calls);
  if (Step != 0 && isTime(F) && C.Samples)
    Step = ratioOf(C.timeNs(), C.Samples);
  return {Value, Step * static_cast<double>(Value)};
}

/// Larger is more worth seeing.
auto rankOf(const Diff &D, const Tallies &T, DiffOrder By) {
  Change Own = D.self(T), All = D.total(T), Calls = Diff::calls(T);
  if (!D.has(Figure::Calls))
    Calls = {};
  Change First = By == DiffOrder::Total   ? All
                 : By == DiffOrder::Calls ? Calls
                                          : Own;
  auto Size = static_cast<double>(First.size());
  if (By == DiffOrder::Ratio && First.size())
    Size = Own.Old && Own.New ? std::abs(std::log(*Own.ratio())) : HUGE_VAL;
  bool IsCertain = Own.isSignificant() || All.isSignificant() || Calls.size();
  return std::tuple(First.isSignificant(), IsCertain, Size, Own.size(),
                    All.size(), Calls.size(), All.New);
}

} // namespace

std::optional<Figure> commonFigure(Sides<const Profile *> Profiles) {
  for (Figure F :
       {Figure::Cycles, Figure::Time, Figure::Calls, Figure::Samples})
    if (hasFigure(*Profiles.Old, F) && hasFigure(*Profiles.New, F))
      return F;
  return std::nullopt;
}

Diff::Diff(Sides<const Profile *> Profiles, Figure Metric)
    : Profiles(Profiles), Metric(Metric), Match(matchProfiles(Profiles)),
      Functions(Match.Functions.size()) {
  for (Side S : BothSides) {
    for (const profile::Context &C : Profiles[S]->Contexts) {
      if (Metric == Figure::Calls)
        CallsBefore[S].push_back(Sums[S].Calls);
      if (C.Function != None) {
        Sums[S].Calls += C.Calls;
        Sums[S].Self += C.Self;
      }
    }
    CallsBefore[S].push_back(Sums[S].Calls);
    Steps[S] = stepOf(S, Metric);
    addFunctions(S);
  }
}

void Diff::addFunctions(Side S) {
  const Profile &P = *Profiles[S];
  Outermost Outer(Functions.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None)
      continue;
    Index Id = Match.Functions.idOf(S, C.Function);
    Tally Part = tallyOf(S, I), &Sum = Functions[Id][S];
    Sum.Ran |= Part.Ran;
    Sum.Calls += Part.Calls;
    Sum.Self += Part.Self;
    if (Outer.visit(Id, I, C))
      Sum.Total += Part.Total;
  }
  if (P.Stated.empty() || Metric == Figure::Calls)
    return;
  // An imported graph knows its totals better than the contexts that were
  // estimated from it. A piece's is within its function's.
  for (Tallies &Each : Functions)
    Each[S].Total = {};
  Flat Stated = flatten(P);
  for (auto [I, Row] : enumerate(Stated.Rows)) {
    Tally &Sum = Functions[Match.Functions.idOf(S, I)][S];
    if (!Match.IsPiece[S][I] || !Sum.Total.Raw)
      Sum.Total += amountOf(Metric, Steps[S], Row.Total, 0);
  }
}

double Diff::stepOf(Side S, Figure F) const {
  if (F == Figure::Samples)
    return 1;
  if (!isTime(F) || !Profiles[S]->HasSamples)
    return 0;
  const Cost &All = Sums[S].Self;
  return All.Samples ? ratioOf(All.timeNs(), All.Samples) : FirstIntervalNs;
}

bool Diff::continuesCall(Side S, Index Context) const {
  const auto &Contexts = Profiles[S]->Contexts;
  const profile::Context &C = Contexts[Context];
  return Match.IsPiece[S][C.Function] &&
         Match.Functions.idOf(S, Contexts[C.Parent].Function) ==
             Match.Functions.idOf(S, C.Function);
}

Tally Diff::tallyOf(Side S, Index Context) const {
  const profile::Context &C = Profiles[S]->Contexts[Context];
  uint64_t Calls = continuesCall(S, Context) ? 0 : C.Calls;
  uint64_t AllCalls = Metric == Figure::Calls
                          ? CallsBefore[S][C.End] - CallsBefore[S][Context]
                          : 0;
  // A context stays in the tree when its figures are cleared or filtered out.
  return {Calls, amountOf(Metric, Steps[S], C.Self, Calls),
          amountOf(Metric, Steps[S], C.Total, AllCalls),
          C.Calls || AllCalls || C.Total.timeNs() || C.Total.RawCycles ||
              C.Total.Samples};
}

Change Diff::change(const Amount &Old, const Amount &New) const {
  return changeOf({Old, New}, Steps);
}

Change Diff::whole(Figure F) const {
  Sides<Amount> Amounts;
  Sides<double> OwnSteps;
  for (Side S : BothSides) {
    OwnSteps[S] = stepOf(S, F);
    Amounts[S] = amountOf(F, OwnSteps[S], Sums[S].Self, Sums[S].Calls);
  }
  return changeOf(Amounts, OwnSteps);
}

bool Diff::hasCalls(Index Id) const {
  return has(Figure::Calls) && all_of(BothSides, [&](Side S) {
           return !function(S, Id) || function(S, Id)->HasCalls;
         });
}

Mark Diff::markOf(Index Id, const Tallies &T) const {
  bool IsCounted = hasCalls(Id);
  bool IsCertain = (IsCounted && T.Old.Calls != T.New.Calls) ||
                   self(T).isSignificant() ||
                   (hasTotals() && total(T).isSignificant());
  // Without counts, a function may be missing only because no sample fell in
  // it.
  if (T.Old.Ran != T.New.Ran)
    return !IsCertain && !IsCounted ? Mark::WithinError
           : T.Old.Ran              ? Mark::Gone
                                    : Mark::New;
  if (IsCertain)
    return Mark::Changed;
  return self(T).size() || total(T).size() ? Mark::WithinError : Mark::Same;
}

std::optional<Cause> Diff::causeOf(Index Id, const Tallies &T) const {
  if (!hasCalls(Id) || !T.Old.Calls || !T.New.Calls)
    return std::nullopt;
  Change Own = self(T);
  Cause Result{.EachCall = {ratioOf(Own.Old, T.Old.Calls),
                            ratioOf(Own.New, T.New.Calls)},
               .CallsChanged = T.Old.Calls != T.New.Calls};
  Result.FromCalls = calls(T).delta() * Result.EachCall.Old;
  // In integers, so that an unchanged cost does not differ by a rounding.
  if (__uint128_t{Own.Old} * T.New.Calls ==
      __uint128_t{Own.New} * T.Old.Calls) {
    Result.FromCalls = Own.delta();
    return Result;
  }
  Result.FromEachCall = Own.delta() - Result.FromCalls;
  double Scale = ratioOf(T.New.Calls, T.Old.Calls);
  Amount Expected{0, T.Old.Self.Variance * Scale * Scale};
  uint64_t Error =
      changeOf({Expected, T.New.Self}, {Steps.Old * Scale, Steps.New}).Error;
  Result.EachCallChanged =
      !Error || std::abs(Result.FromEachCall) > static_cast<double>(Error);
  return Result;
}

bool Diff::ranksAbove(const Tallies &A, const Tallies &B, DiffOrder By) const {
  return rankOf(*this, A, By) > rankOf(*this, B, By);
}

std::vector<Index> Diff::sorted(DiffOrder By) const {
  std::vector<std::pair<decltype(rankOf(*this, {}, By)), Index>> Ranked;
  for (auto [Id, T] : enumerate(Functions))
    if (any_of(BothSides, [&, Id = Id, &T = T](Side S) {
          return T[S].Ran && function(S, Id)->IsListed;
        }))
      Ranked.emplace_back(rankOf(*this, T, By), Id);
  sort(Ranked, [&](const auto &A, const auto &B) {
    if (auto Order = A.first <=> B.first; Order != 0)
      return Order > 0;
    return std::tie(function(A.second).Name, A.second) <
           std::tie(function(B.second).Name, B.second);
  });
  std::vector<Index> Result;
  append_range(Result, make_second_range(Ranked));
  return Result;
}

} // namespace footfall::analysis
