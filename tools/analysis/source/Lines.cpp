// Lines have their counts from flow graphs, and their measures from spots.

#include "analysis/source/Lines.h"
#include "analysis/source/Bodies.h"
#include "profile/Branches.h"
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
      : P(P), File(Scope.File), Functions(Scope.Functions),
        HasBranches(Scope.HasBranches), Visit(Visit),
        IsWanted(P.Functions.size(), Scope.Functions.empty()) {
    for (Index F : Scope.Functions)
      IsWanted[F] = true;
  }

  void run() {
    for (const Line &L : P.Lines)
      offer(L);
    for (const profile::Spot &S : P.Spots)
      if (P.Metrics[S.Of].HasLines)
        listSpot(S);
    forEachBody(P, {File, Functions},
                [&](const SolvedBody &Solved) { list(Solved); });
  }

private:
  void offer(Line L) {
    if (IsWanted[L.Function] && L.Where.File != None &&
        (File == None || L.Where.File == File))
      Visit(L);
  }

  /// In inlined code, it is also on the lines of the calls that were inlined.
  void listSpot(const profile::Spot &S) {
    Index Function = P.Contexts[S.Context].Function;
    Values Self{{S.Of, S.Value}}, Inlined;
    for (Index At = S.InlinedSite; At != None; At = P.InlinedSites[At].Outer) {
      offer({Function, P.InlinedSites[At].Where, P.InlinedSites[At].InlinedFrom,
             Self, Inlined});
      Inlined += std::exchange(Self, {});
    }
    offer({Function, S.Site, None, Self, Inlined});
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

  void list(const SolvedBody &Solved) {
    const auto &[B, Function, Info, Counts, Blocks] = Solved;
    // By location.
    std::vector<Line> Lines(B.Places.size(), {None});
    for (const profile::LineCount &L : profile::countLines(
             Info, Blocks, profile::readLibraryWork(Info, Counts))) {
      const profile::Place &At = B.Places[L.Location];
      Line &To = Lines[L.Location];
      To.Function = Function;
      To.Where = At.Where;
      To.InlinedFrom = At.InlinedFrom;
      To.Self.at(metric::Cycles) = L.Cycles;
      To.Inlined.at(metric::Cycles) = L.InlinedCycles;
      To.Count = L.Count;
      To.IsPartial = L.IsPartial;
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
  ArrayRef<Index> Functions;
  bool HasBranches;
  function_ref<void(Line &)> Visit;
  std::vector<bool> IsWanted;
};

} // namespace

std::vector<uint64_t> sumLibraryCycles(const Profile &P) {
  if (!P.Graphs || P.LeftOut || P.IsOfRange ||
      any_of(P.Functions, std::mem_fn(&profile::Function::IsInlined)))
    return {};
  std::vector<uint64_t> Sums(P.Functions.size());
  for (auto [B, Function] : zip_equal(P.Graphs->Bodies, P.FunctionOfBody))
    for (const profile::Gauge &G : B->Gauges)
      Sums[Function] += G.IsLibraryWork ? G.Sum * G.Weight : 0;
  return Sums;
}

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
  if (L.Count.value_or(0))
    IsPartial = L.IsPartial && (IsPartial || !Count.value_or(0));
  if (L.Count)
    Count = Count.value_or(0) + *L.Count;
  Self += L.Self;
  Inlined += L.Inlined;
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

Figure LineFigures::self(const Profile &P, MetricId Of) const {
  if (!P.has(Of) || !P.Metrics[Of].HasLines)
    return {};
  // Code at function granularity can stand beside code that has a flow graph.
  bool IsCounted = Of != metric::Cycles || Count || Self[Of] || !P.Graphs ||
                   P.Graphs->Bodies.empty();
  return {Self[Of], !IsCounted ? Figure::NotCounted
                    : P.HasEstimatedSelves || P.Metrics[Of].IsEstimate
                        ? Figure::Estimated
                        : Figure::Measured};
}

std::optional<double> LineFigures::eachNs(const Profile &P) const {
  uint64_t Ns = Self[metric::Time] + Inlined[metric::Time];
  // Every run that counted the line has to have timed it too.
  if (!Ns || !Count.value_or(0) || !self(P, metric::Time).isKnown() ||
      P.Metrics[metric::Cycles].IsUneven || P.HasUnevenAddresses)
    return std::nullopt;
  return static_cast<double>(Ns) / static_cast<double>(*Count);
}

LineSums::LineSums(const Profile &P, bool KeepsFunctions) {
  forEachLine(P, {.HasBranches = false}, [&](const Line &L) {
    Index Function = KeepsFunctions ? L.Function : None;
    size_t Before = Parts.size();
    if (L.Count)
      Parts.push_back({Function, L.Where, None, *L.Count});
    for (MetricId Of = 0; Of != L.Self.size(); ++Of)
      if (L.Self[Of])
        Parts.push_back({Function, L.Where, Of, L.Self[Of]});
    if (uint64_t Ns = L.Inlined[metric::Time])
      Parts.push_back({Function, L.Where, InlinedTime, Ns});
    if (Parts.size() == Before)
      Parts.push_back({Function, L.Where, metric::Cycles, 0});
  });
  std::ranges::sort(Parts, {}, &Part::key);
}

std::optional<LineSums::Row> LineSums::next() {
  if (Parts.empty())
    return std::nullopt;
  Part First = Parts.front();
  Row Sum{{}, First.Function, First.Where};
  for (; !Parts.empty() && Parts.front().key() == First.key();
       Parts.pop_front())
    if (auto [Function, Where, Of, Value] = Parts.front(); Of == None)
      Sum.Count = Sum.Count.value_or(0) + Value;
    else if (Of == InlinedTime)
      Sum.Inlined.at(metric::Time) += Value;
    else
      Sum.Self.at(Of) += Value;
  return Sum;
}

LineMap sumLines(ArrayRef<Line> Lines) {
  LineMap Result;
  for (const Line &L : Lines)
    Result[L.Where].add(L);
  return Result;
}

} // namespace footfall::analysis
