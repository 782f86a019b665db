// Each smaller run is compared with the largest, whose names then identify its
// functions and loops.

#include "analysis/growth/Growth.h"
#include "analysis/source/Loops.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<const Growth::Row *> Growth::above(Order Limit) const {
  // It has no order, and its last step alone takes the whole past the limit.
  auto Leaps = [&](const Trend &T) {
    Point From = T.Points.end()[-2], To = T.Points.back();
    double Before = Whole.Points.end()[-2].Cost;
    return !T.Is && To.Cost > From.Cost &&
           Trend{{{From.Size, Before}, {To.Size, Before + To.Cost - From.Cost}}}
               .exceeds(std::max(Limit, Order::Linear));
  };
  std::vector<const Row *> Found;
  for (Trend Row::*Part : {&Row::Self, &Row::Total}) {
    for (const Row &Each : Rows)
      if ((Each.*Part).exceeds(Limit) || Leaps(Each.*Part))
        Found.push_back(&Each);
    if (!Found.empty())
      break;
  }
  return Found;
}

GrowthSeries::Key GrowthSeries::keyOf(const Profile &P, Index Function) {
  const profile::Function &F = P.Functions[Function];
  return {F.Symbol + " " + F.Name,
          F.Start.File == None ? "" : P.Files[F.Start.File].Path,
          F.Module == None || !F.IsInstrumented ? ""
                                                : P.Modules[F.Module].Path};
}

static Figures figuresOf(const LoopFigures &L) {
  return {{{metric::Cycles, L.Self}, {metric::Calls, L.Trips}},
          {{metric::Cycles, L.Total}}};
}

static std::string fileOf(const Profile &P, profile::Position Where) {
  // The runs may be of builds in different directories.
  return Where.File == None
             ? ""
             : sys::path::filename(P.Files[Where.File].Path).str();
}

void GrowthSeries::add(const Diff &D) {
  Wholes.push_back(D.Flats.Old->whole());
  for (Index F = 0; F != D.numFunctions(); ++F)
    if (D.ran(Side::New, F)) {
      std::vector<Figures> &Own = ByFunction[keyOf(*D.Both.New, F)];
      Own.resize(Wholes.size());
      Own.back() += D.Flats.Old->Rows[F];
    }
  if (D.Of != metric::Cycles)
    return;
  for (const LoopFigures &L : listLoops(*D.Both.Old)) {
    std::vector<Figures> &Own =
        ByLoop[{keyOf(*D.Both.New, L.Function), fileOf(*D.Both.Old, L.Where),
                L.Where.Line}];
    Own.resize(Wholes.size());
    Own.back() += figuresOf(L);
  }
}

std::vector<Growth::Loop> GrowthSeries::finishLoops(const Diff &Last) const {
  const Profile &P = *Last.Both.New;
  std::vector<Growth::Loop> Loops;
  for (const LoopFigures &L : listLoops(P)) {
    auto It =
        ByLoop.find({keyOf(P, L.Function), fileOf(P, L.Where), L.Where.Line});
    auto TrendOf = [&](Column Of) {
      return trendOf(It == ByLoop.end() ? std::vector<Figures>() : It->second,
                     Last, figuresOf(L), Of, L.Function);
    };
    if (P.Functions[L.Function].IsListed)
      Loops.push_back({{L.Function, TrendOf({metric::Cycles}),
                        TrendOf({metric::Cycles, Extent::Total})},
                       L.Where,
                       TrendOf({metric::Calls})});
  }
  return Loops;
}

Trend GrowthSeries::trendOf(std::vector<Figures> Each, const Diff &Last,
                            const Figures &Largest, Column Of,
                            Index Function) const {
  Each.resize(Wholes.size());
  Each.push_back(Largest);
  std::vector<Point> Points;
  for (auto [Size, Row] : zip_equal(Sizes, Each))
    Points.push_back({static_cast<double>(Size), static_cast<double>(Row[Of])});
  bool IsExact = Last.metric().IsExact;
  if (!IsExact && any_of(Each, [&](const Figures &Row) {
        return samplesBehind(*Last.Both.New, Row, Of.Over, {Function}) <
               FewSamples;
      }))
    return {std::move(Points)};
  return fitTrend(std::move(Points), IsExact);
}

Growth GrowthSeries::finish(const Diff &Last, uint64_t Later) const {
  const Profile &P = *Last.Both.New;
  Growth Result{
      Sizes, Later, Last.Of,
      trendOf(Wholes, Last, Last.Flats.New->whole(), {Last.Of}, None)};
  auto Predict = [&](const Trend &T) {
    return T.predict(static_cast<double>(Later));
  };
  for (auto [Id, Own] : enumerate(Last.Flats.New->Rows)) {
    if (!Own.Total[Last.Of] && !Own.Self[Last.Of])
      continue;
    const auto F = static_cast<Index>(Id);
    const std::vector<Figures> &Smaller = ByFunction.at(keyOf(P, F));
    Growth::Row New{F, trendOf(Smaller, Last, Own, {Last.Of}, F),
                    trendOf(Smaller, Last, Own, {Last.Of, Extent::Total}, F)};
    Result.Predicted += Predict(New.Self);
    if (P.Functions[F].IsListed)
      Result.Rows.push_back(std::move(New));
  }
  if (Last.Of == metric::Cycles)
    Result.Loops = finishLoops(Last);
  auto RankOf = [&](const Growth::Row &Each) {
    return std::pair(Predict(Each.Self), Predict(Each.Total));
  };
  sortByRank(Result.Rows, RankOf);
  sortByRank(Result.Loops, RankOf);
  return Result;
}

} // namespace footfall::analysis
