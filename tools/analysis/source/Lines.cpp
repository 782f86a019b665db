// Solves each flow graph in scope for the counts of its lines. After a filter,
// the measured edges are first added up again from the contexts that are left.

#include "analysis/source/Lines.h"
#include "profile/Branches.h"
#include "profile/Code.h"
#include "profile/FlowSolver.h"
#include "profile/LineCounts.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using profile::Body;
using profile::Line;
using profile::Way;

class LineLister {
public:
  LineLister(const Profile &P, LineScope Scope,
             function_ref<void(Line &)> Visit)
      : P(P), File(Scope.File), HasBranches(Scope.HasBranches), Visit(Visit),
        IsWanted(P.Functions.size(), Scope.Functions.empty()) {
    for (Index F : Scope.Functions)
      IsWanted[F] = true;
  }

  void run() {
    for (const Line &L : P.Lines)
      if (IsWanted[L.Function] && (File == None || L.Where.File == File)) {
        Line Copy = L;
        Visit(Copy);
      }
    if (!P.Graphs)
      return;
    for (const Body *B : P.Graphs->Bodies)
      Copies.push_back({B->Function, touchesFile(*B)});
    followFlows();

    // The linker drops all but one copy of an inline function. Lines that only
    // the others have must not show as never run.
    std::vector<bool> HasLines(P.Functions.size());
    for (bool Ran : {true, false})
      for (auto [B, C] : zip_equal(P.Graphs->Bodies, Copies)) {
        if (!IsWanted[C.Function] || !C.TouchesFile || hasRun(*B) != Ran ||
            (!Ran && HasLines[B->Function]))
          continue;
        HasLines[B->Function] = true;
        if (!P.LeftOut || !Ran)
          for (const profile::Gauge &G : B->Gauges)
            C.Sums.push_back(G.Sum);
        if (!C.Sums.empty() || B->Gauges.empty())
          list(*B, C.Function, std::exchange(C.Sums, {}));
      }
  }

private:
  struct Copy {
    /// A filter may have made it part of another.
    Index Function;
    bool TouchesFile;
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
    std::vector<bool> IsInFile(P.Graphs->BodyOfGauge.size());
    if (!P.Flows.empty())
      for (auto [B, C] : zip_equal(P.Graphs->Bodies, Copies))
        if (C.TouchesFile)
          std::fill_n(IsInFile.begin() + B->FirstGauge, B->Gauges.size(), true);
    for (const profile::Flow &F : P.Flows) {
      if (!IsInFile[F.Gauge])
        continue;
      Index Function = P.Contexts[F.Context].Function;
      if (!IsWanted[Function])
        continue;
      Index Number = P.Graphs->BodyOfGauge[F.Gauge];
      Copy &C = Copies[Number];
      C.Function = Function;
      if (!P.LeftOut)
        continue;
      const Body &B = *P.Graphs->Bodies[Number];
      C.Sums.resize(B.Gauges.size());
      C.Sums[F.Gauge - B.FirstGauge] += F.Count;
    }
  }

  static void addBranches(const Body &B, const trace::FunctionInfo &Info,
                          ArrayRef<profile::Block> Blocks,
                          MutableArrayRef<Line> Lines) {
    for (const profile::Branch &Choice : profile::findBranches(Info, Blocks)) {
      std::vector<Way> &Ways = Lines[Choice.Location].Branches.emplace_back();
      Ways.reserve(Choice.Ways.size());
      for (profile::Jump J : Choice.Ways)
        Ways.push_back(
            {J.To ? B.Places[J.To].Where : profile::Position(), J.Count});
    }
    for (const profile::Loop &L : profile::findLoops(Info, Blocks)) {
      Lines[L.Location].LoopEntries += L.Entries;
      Lines[L.Location].LoopTrips += L.Trips;
    }
  }

  void list(const Body &B, Index Function, ArrayRef<uint64_t> Sums) {
    trace::FunctionInfo Info = B.describe();
    std::optional<profile::FlowSolver> Solver =
        profile::FlowSolver::create(Info.Edges);
    if (!Solver)
      return;
    std::vector<uint64_t> Counts(Info.Edges.size());
    for (auto [G, Sum] : zip_equal(B.Gauges, Sums))
      Counts[G.Edge] = Sum;
    Solver->solve(Counts);
    std::vector<profile::Block> Blocks = profile::readBlocks(Info, Counts);
    // By location.
    std::vector<Line> Lines(B.Places.size(), {None});
    for (const profile::LineCount &L : profile::countLines(Info, Blocks)) {
      const profile::Place &At = B.Places[L.Location];
      Lines[L.Location] = {Function,     At.Where,       At.InlinedFrom,
                           L.Count,      L.Cycles,       L.IsPartial,
                           /*TimeNs=*/0, L.InlinedCycles};
    }
    if (HasBranches)
      addBranches(B, Info, Blocks, Lines);
    for (Line &L : Lines)
      if (L.Function != None && L.Where.File != None &&
          (File == None || L.Where.File == File))
        Visit(L);
  }

  const Profile &P;
  Index File;
  bool HasBranches;
  function_ref<void(Line &)> Visit;
  std::vector<bool> IsWanted;
  /// One for each body.
  std::vector<Copy> Copies;
};

} // namespace

std::vector<Line> listLines(const Profile &P, LineScope Scope) {
  std::vector<Line> Result;
  forEachLine(P, Scope, [&](Line &L) { Result.push_back(std::move(L)); });
  return Result;
}

void forEachLine(const Profile &P, LineScope Scope,
                 function_ref<void(Line &)> Visit) {
  LineLister(P, Scope, Visit).run();
}

void LineFigures::add(const Line &L) {
  if (L.Count)
    IsPartial = L.IsPartial && (IsPartial || !Count);
  Count += L.Count;
  Cycles += L.Cycles;
  TimeNs += L.TimeNs;
  InlinedCycles += L.InlinedCycles;
  LoopEntries += L.LoopEntries;
  LoopTrips += L.LoopTrips;

  // The nth such branch of one copy is the nth of another.
  SmallVector<size_t> Used;
  for (const std::vector<Way> &Ways : L.Branches) {
    auto IsTwin = [&](size_t I) {
      return !is_contained(Used, I) &&
             std::ranges::equal(Ways, Branches[I], {}, &Way::To, &Way::To);
    };
    size_t I = 0;
    while (I != Branches.size() && !IsTwin(I))
      ++I;
    Used.push_back(I);
    if (I == Branches.size())
      Branches.push_back(Ways);
    else
      for (auto [Sum, More] : zip_equal(Branches[I], Ways))
        Sum.Count += More.Count;
  }
}

LineMap sumLines(ArrayRef<Line> Lines) {
  LineMap Result;
  for (const Line &L : Lines)
    Result[L.Where].add(L);
  return Result;
}

} // namespace footfall::analysis
