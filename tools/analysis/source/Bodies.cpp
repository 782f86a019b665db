// After a filter, the measured edges are first added up again from the contexts
// that are left.

#include "analysis/source/Bodies.h"
#include "instrument/LibraryWork.h"
#include "profile/FlowSolver.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using profile::Body;

class BodySolver {
public:
  BodySolver(const Profile &P, BodyScope Scope,
             function_ref<void(const SolvedBody &)> Visit)
      : P(P), File(Scope.File), HasNotes(Scope.HasNotes), Visit(Visit),
        IsWanted(P.Functions.size(), Scope.Functions.empty()) {
    for (Index F : Scope.Functions)
      IsWanted[F] = true;
  }

  void run() {
    for (auto [B, Function] : zip_equal(P.Graphs->Bodies, P.FunctionOfBody))
      Copies.push_back({Function, IsWanted[Function] && touchesFile(*B)});
    if (P.LeftOut)
      followFlows();

    // The linker drops all but one copy of an inline function. Lines that only
    // the others have must not show as never run.
    DenseSet<Index> HasLines;
    for (bool Ran : {true, false})
      for (auto [B, C] : zip_equal(P.Graphs->Bodies, Copies)) {
        if (!C.IsInScope || hasRun(*B) != Ran ||
            (!Ran && HasLines.contains(B->Function)))
          continue;
        HasLines.insert(B->Function);
        if (!P.LeftOut || !Ran)
          for (const profile::Gauge &G : B->Gauges)
            C.Sums.push_back(G.Sum);
        if (!C.Sums.empty() || B->Gauges.empty())
          solve(*B, C.Function, std::exchange(C.Sums, {}));
      }
  }

private:
  struct Copy {
    Index Function;
    bool IsInScope;
    /// By gauge.
    std::vector<uint64_t> Sums;
  };

  static bool hasRun(const Body &B) {
    return any_of(B.Gauges, [](const profile::Gauge &G) { return G.Sum != 0; });
  }

  bool touchesFile(const Body &B) const {
    return File == None || any_of(B.Places, [&](const profile::Place &At) {
             return At.Where.File == File;
           });
  }

  void followFlows() {
    // There are millions of flows, and this much of them fits in the cache.
    std::vector<bool> IsInScope(P.Graphs->BodyOfGauge.size());
    for (auto [B, C] : zip_equal(P.Graphs->Bodies, Copies))
      if (C.IsInScope)
        std::fill_n(IsInScope.begin() + B->FirstGauge, B->Gauges.size(), true);
    for (const profile::Flow &F : P.Flows) {
      if (!IsInScope[F.Gauge])
        continue;
      Index Number = P.Graphs->BodyOfGauge[F.Gauge];
      Copy &C = Copies[Number];
      const Body &B = *P.Graphs->Bodies[Number];
      C.Sums.resize(B.Gauges.size());
      C.Sums[F.Gauge - B.FirstGauge] += F.Count;
    }
  }

  void solve(const Body &B, Index Function, ArrayRef<uint64_t> Sums) {
    SolvedBody Result{B, Function, B.describe(HasNotes)};
    std::optional<profile::FlowSolver> Solver =
        profile::FlowSolver::create(Result.Info.Edges);
    if (!Solver)
      return;
    Result.Counts.resize(Result.Info.Edges.size());
    for (auto [G, Sum] : zip_equal(B.Gauges, Sums))
      Result.Counts[G.Edge] = Sum;
    Solver->solve(Result.Counts);
    Result.Blocks = profile::readBlocks(Result.Info, Result.Counts);
    Visit(Result);
  }

  const Profile &P;
  Index File;
  bool HasNotes;
  function_ref<void(const SolvedBody &)> Visit;
  std::vector<bool> IsWanted;
  /// One for each body.
  std::vector<Copy> Copies;
};

} // namespace

std::vector<SolvedBody::Call> SolvedBody::calls() const {
  // A library's work has the location of its call, and they are in one order.
  std::vector<profile::Piece> Work = profile::readLibraryWork(Info, Counts);
  ArrayRef Left(Work);
  std::vector<Call> All;
  for (auto [Site, G] : zip_first(Info.Sites, Of.Gauges)) {
    Call &New =
        All.emplace_back(Call{G.Edge, profile::atLeastZero(Counts[G.Edge])});
    const instrument::LibraryWork *Price =
        instrument::findLibraryWork(Site.Name);
    if (!Price || Left.empty() || Left[0].Costs.empty() ||
        Left[0].Costs[0].Location != Site.Location)
      continue;
    uint64_t Units = Left[0].Count, Fixed = New.Count * Price->Base;
    New.LibraryCycles = Units * Left[0].Costs[0].Cycles;
    if (Price->Shift && Units >= Fixed)
      New.Bytes = (Units - Fixed) << Price->Shift;
    Left = Left.drop_front();
  }
  return All;
}

void forEachBody(const Profile &P, BodyScope Scope,
                 function_ref<void(const SolvedBody &)> Visit) {
  if (P.Graphs)
    BodySolver(P, Scope, Visit).run();
}

} // namespace footfall::analysis
