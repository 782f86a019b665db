// A tree is grown from the threads' first functions, always along the heaviest
// arc that reaches a new function. That gives each function the path whose
// lightest arc is heaviest, and unlike walking up from callee to heaviest
// caller, it cannot go round a cycle.
//
// The paths to the costliest functions are kept. Where they are too long to
// draw, functions in which no two of them part are skipped, the cheapest first.

#include "analysis/graph/GraphTrim.h"

#include <numeric>
#include <queue>

using namespace llvm;

namespace footfall::analysis {
namespace {

/// For each of the costliest functions.
constexpr size_t FunctionsForEach = 3, OtherArcsForEach = 2;
/// An arc off the paths has to carry one part in this many of the whole.
constexpr uint64_t LightestArc = 200;

class Trimmer {
public:
  Trimmer(const Profile &P, const Flat &Figures, ArrayRef<Arc> Arcs,
          MetricId By)
      : P(P), Figures(Figures), Arcs(Arcs), By(By), WayIn(Figures.Rows.size()),
        IsKept(Figures.Rows.size()), IsOnPath(Arcs.size()) {}

  TrimmedGraph run(size_t NumCostliest) {
    rankFunctions();
    size_t Most = NumCostliest ? NumCostliest : Ranked.size() + Arcs.size();
    growTree(ArrayRef(Ranked).take_front(Most));
    chooseFunctions(Most);
    for (Index F : Ranked) {
      Out.Whole += selfOf(F);
      if (IsKept[F])
        keep(F);
      else
        Out.Dropped += selfOf(F);
    }
    addOtherArcs(Most * OtherArcsForEach);
    sort(Out.Arcs, [](const DrawnArc &A, const DrawnArc &B) {
      return std::tie(A.Caller, A.Callee, A.NumSkipped) <
             std::tie(B.Caller, B.Callee, B.NumSkipped);
    });
    Out.AllFunctions = Ranked.size();
    Out.AllArcs = count_if(Arcs, [](const Arc &A) { return A.Caller != None; });
    return std::move(Out);
  }

private:
  uint64_t selfOf(Index F) const { return Figures.Rows[F].Self[By]; }

  auto weightOf(const Arc *A) const {
    return std::pair(A->rank(By), Arcs.end() - A);
  }

  Index callerOf(Index F) const { return WayIn[F] ? WayIn[F]->Caller : None; }

  void rankFunctions() {
    for (auto [F, Row] : enumerate(Figures.Rows))
      if (Row.Ran)
        Ranked.push_back(F);
    sortByRank(Ranked, [&](Index F) {
      return std::pair(P.Functions[F].IsListed, rankOf(Figures.Rows[F], {By}));
    });
  }

  /// Stops when it has reached all of \p Goals.
  void growTree(ArrayRef<Index> Goals) {
    // By caller, with None last.
    std::vector<Index> Starts(WayIn.size() + 2);
    for (const Arc &A : Arcs)
      ++Starts[std::min<size_t>(A.Caller, WayIn.size()) + 1];
    std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());

    // Until a function is reached, its way in is the heaviest arc so far.
    std::priority_queue<std::pair<decltype(weightOf(nullptr)), Index>> Frontier;
    std::vector<bool> IsReached(WayIn.size());
    auto Offer = [&](const Arc *A) {
      const Arc *&Best = WayIn[A->Callee];
      if (IsReached[A->Callee] || (Best && weightOf(A) < weightOf(Best)))
        return;
      Best = A;
      Frontier.emplace(weightOf(A), A->Callee);
    };
    auto GrowFrom = [&](size_t F) {
      while (true) {
        Goals = Goals.drop_while([&](Index Goal) { return IsReached[Goal]; });
        if (Goals.empty())
          return;
        for (Index I = Starts[F]; I != Starts[F + 1]; ++I)
          Offer(&Arcs[I]);
        while (!Frontier.empty() && IsReached[Frontier.top().second])
          Frontier.pop();
        if (Frontier.empty())
          return;
        F = Frontier.top().second;
        IsReached[F] = true;
      }
    };
    GrowFrom(WayIn.size());
    // An imported graph can have parts that nothing is known to call.
    while (!Goals.empty()) {
      IsReached[Goals.front()] = true;
      GrowFrom(Goals.front());
    }
  }

  void chooseFunctions(size_t NumCostliest) {
    std::vector<bool> IsPassed(WayIn.size());
    for (Index F : ArrayRef(Ranked).take_front(NumCostliest)) {
      IsKept[F] = true;
      // Up to the top, or to where this path joins an earlier one.
      for (; !IsPassed[F] && callerOf(F) != None; F = callerOf(F))
        IsPassed[F] = true;
      IsKept[F] = IsPassed[F] = true;
    }
    size_t NumKept = count(IsKept, true);
    for (Index F : Ranked)
      if (IsPassed[F] && !IsKept[F] &&
          NumKept++ < NumCostliest * FunctionsForEach)
        IsKept[F] = true;
  }

  void keep(Index F) {
    Out.Functions.push_back(F);
    if (callerOf(F) == None)
      return;
    const Arc *Lightest = WayIn[F];
    uint32_t NumSkipped = 0;
    Index Caller = callerOf(F);
    for (; !IsKept[Caller]; Caller = callerOf(Caller), ++NumSkipped)
      if (weightOf(WayIn[Caller]) < weightOf(Lightest))
        Lightest = WayIn[Caller];
    IsOnPath[WayIn[F] - Arcs.begin()] = true;
    Out.Arcs.push_back({*Lightest, NumSkipped});
    Out.Arcs.back().Caller = Caller;
    Out.Arcs.back().Callee = F;
  }

  void addOtherArcs(size_t Most) {
    std::vector<const Arc *> Others;
    for (auto [I, A] : enumerate(Arcs))
      if (A.Caller != None && IsKept[A.Caller] && IsKept[A.Callee] &&
          !IsOnPath[I])
        Others.push_back(&A);
    // A recursive call has no cost of its own, but explains the picture.
    if (Others.size() > Most || Out.Functions.size() != Ranked.size())
      erase_if(Others, [&](const Arc *A) {
        return !A->ReentersCallee && A->Total[By] <= Out.Whole / LightestArc;
      });
    sortByRank(Others, [&](const Arc *A) { return A->rank(By); });
    for (const Arc *A : ArrayRef(Others).take_front(Most))
      Out.Arcs.push_back({*A});
  }

  const Profile &P;
  const Flat &Figures;
  ArrayRef<Arc> Arcs;
  MetricId By;
  std::vector<Index> Ranked;
  /// By function: its arc in the tree, or null. Only for those that it reached.
  std::vector<const Arc *> WayIn;
  std::vector<bool> IsKept, IsOnPath;
  TrimmedGraph Out;
};

} // namespace

TrimmedGraph trimGraph(const Profile &P, const Flat &Figures,
                       ArrayRef<Arc> Arcs, MetricId By, size_t NumCostliest) {
  return Trimmer(P, Figures, Arcs, By).run(NumCostliest);
}

} // namespace footfall::analysis
