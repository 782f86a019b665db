// Each context's flow graph is solved on its own, and the cycles of each
// location go to a child context for the chain of functions that were inlined
// there. So does what was measured at a spot, such as the time of a sampled
// address. Without those, time is shared out by cycles. Calls that inlined code
// made then move below those children.

#include "analysis/filter/Inlined.h"
#include "profile/Blocks.h"
#include "profile/Code.h"
#include "profile/FlowSolver.h"
#include "profile/Preorder.h"

#include "llvm/ADT/DenseMap.h"

#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

class Splitter {
public:
  explicit Splitter(const Profile &P)
      : P(P), Out{P, {}, P.Calls, P.Flows, P.Spots, P.LockUses},
        NewIndex(P.Contexts.size()) {}

  Profile run() {
    sort(Out.Flows, [](const profile::Flow &A, const profile::Flow &B) {
      return A.Context < B.Context;
    });
    MutableArrayRef<profile::Flow> Rest = Out.Flows;
    for (auto [I, Old] : enumerate(P.Contexts)) {
      profile::Context C = Old;
      if (C.Parent != None)
        C.Parent = caller(NewIndex[C.Parent], C.Site, C.InlinedSite);
      NewIndex[I] = Out.Contexts.size();
      Out.Contexts.push_back(C);
      Own.add(NewIndex[I], P.self(I));

      size_t Count = 0;
      while (Count != Rest.size() && Rest[Count].Context == I)
        Rest[Count++].Context = NewIndex[I];
      if (Count)
        splitCost(NewIndex[I], Rest.take_front(Count));
      Rest = Rest.drop_front(Count);
    }
    for (profile::Call &C : Out.Calls) {
      C.From = caller(NewIndex[C.From], C.Site, C.InlinedSite);
      C.To = NewIndex[C.To];
    }
    for (profile::LockUse &U : Out.LockUses)
      U.Context = NewIndex[U.Context];
    for (profile::Spot &S : Out.Spots) {
      Index Host = NewIndex[S.Context];
      S.Context = caller(Host, S.Site, S.InlinedSite);
      Own.at(Host, S.Of) -= S.Value;
      Own.at(S.Context, S.Of) += S.Value;
      if (S.Instruction != None && S.Context != Host)
        functionOf(Host).IsSplitByAddress =
            functionOf(S.Context).IsSplitByAddress = true;
    }
    profile::putInPreorder(Out, std::move(Own));
    if (any_of(Out.Functions, std::mem_fn(&profile::Function::IsSplitByCycles)))
      Out.Notes.emplace_back("Time is shared out between a function and those "
                             "inlined into it by their cycles, so it is an "
                             "estimate.");
    return std::move(Out);
  }

private:
  profile::Function &functionOf(Index Context) {
    return Out.Functions[Out.Contexts[Context].Function];
  }

  /// Names without scopes can be the same for different functions.
  Index functionFor(Index Host, const profile::Place &At) {
    auto [It, IsNew] = Functions.try_emplace(
        {P.InlinedNames[At.InlinedFrom], At.Where.File}, Out.Functions.size());
    if (IsNew)
      Out.Functions.push_back(
          {.Symbol = P.InlinedNames[At.InlinedFrom],
           .Name = P.InlinedNames[At.InlinedFrom],
           .Module = Out.Functions[Host].Module,
           .Start = At.Where,
           .IsInstrumented = Out.Functions[Host].IsInstrumented,
           .HasCycles = Out.Functions[Host].HasCycles,
           .HasCalls = false,
           .IsInlined = true});
    uint32_t &Line = Out.Functions[It->second].Start.Line;
    if (At.Where.Line && (!Line || At.Where.Line < Line))
      Line = At.Where.Line;
    return It->second;
  }

  /// The context for the code \p At, inlined at \p Site of \p Parent.
  Index frame(Index Parent, profile::Position Site, const profile::Place &At) {
    Index Function = functionFor(Out.Contexts[Parent].Function, At);
    auto [It, IsNew] =
        Frames.try_emplace({Parent, Function, Site.Line}, Out.Contexts.size());
    if (IsNew)
      Out.Contexts.push_back(
          {Parent, Function, Out.Contexts[Parent].Thread, 0, Site});
    return It->second;
  }

  /// Returns the frame that made a call, and puts the site in its terms.
  Index caller(Index Host, profile::Position &Site, Index &Inlined) {
    SmallVector<Index> Chain;
    for (; Inlined != None; Inlined = P.InlinedSites[Inlined].Outer)
      Chain.push_back(Inlined);
    for (Index I : reverse(Chain)) {
      const profile::InlinedSite &At = P.InlinedSites[I];
      Host = frame(Host, Site, {At.Where, At.InlinedFrom});
      Site = At.Where;
    }
    return Host;
  }

  Index frameOf(Index Host, const profile::Body &B,
                const trace::FunctionInfo &Info, uint32_t Location) {
    if (B.Places[Location].InlinedFrom == None)
      return Host;
    uint32_t Call = Info.location(Location).InlinedAt;
    return frame(frameOf(Host, B, Info, Call), B.Places[Call].Where,
                 B.Places[Location]);
  }

  void splitCost(Index Host, ArrayRef<profile::Flow> Flows) {
    const profile::Body &B =
        *P.Graphs->Bodies[P.Graphs->BodyOfGauge[Flows.front().Gauge]];
    if (all_of(B.Places,
               [](const profile::Place &At) { return At.InlinedFrom == None; }))
      return;
    auto &[Info, Solver] = Solvers[&B];
    if (!Solver) {
      Info = B.describe();
      Solver = profile::FlowSolver::create(Info.Edges);
    }
    if (!Solver)
      return;
    std::vector<uint64_t> Counts(Info.Edges.size()), Cycles(B.Places.size()),
        InLibraries(B.Places.size());
    for (const profile::Flow &F : Flows)
      Counts[B.Gauges[F.Gauge - B.FirstGauge].Edge] += F.Count;
    Solver->solve(Counts);
    // As for lines, code of no location goes with the code before it.
    uint32_t Location = 0;
    for (auto [E, Count] : zip_equal(Info.Edges, Counts))
      for (const trace::Cost &C : Info.costsOf(E)) {
        Location = C.Location ? C.Location : Location;
        Cycles[Location] += Count * C.Cycles;
        InLibraries[Location] += E.isLibraryWork() ? Count * C.Cycles : 0;
      }
    // A library's time is not the function's own, and so is not shared out.
    uint64_t LeftInLibraries =
        std::reduce(InLibraries.begin(), InLibraries.end());

    Index Module = functionOf(Host).Module;
    bool SharesTime = P.has(metric::Time) &&
                      (Module == None || !P.Modules[Module].HasTimedLines ||
                       !P.Metrics[metric::Time].HasLines);
    for (auto [At, Part] : enumerate(Cycles)) {
      if (static_cast<int64_t>(Part) <= 0 || B.Places[At].InlinedFrom == None)
        continue;
      Index Frame = frameOf(Host, B, Info, At);
      uint64_t InCode = profile::atLeastZero(Part - InLibraries[At]);
      uint64_t Whole = std::max(
          {profile::readable(metric::Cycles,
                             Own.raw(Host, metric::Cycles) - LeftInLibraries),
           InCode, uint64_t{1}});
      LeftInLibraries -= InLibraries[At];
      auto ShareOf = [&](MetricId Of) -> uint64_t {
        return SharesTime
                   ? (__uint128_t{Own.raw(Host, Of)} * InCode + Whole / 2) /
                         Whole
                   : 0;
      };
      if (SharesTime)
        functionOf(Host).IsSplitByCycles = functionOf(Frame).IsSplitByCycles =
            true;
      Values Taken{{metric::Time, ShareOf(metric::Running)},
                   {metric::Running, ShareOf(metric::Running)},
                   {metric::Samples, ShareOf(metric::Samples)},
                   {metric::Cycles, Part}};
      Own.add(Frame, Taken);
      for (MetricId Of = 0; Of != Taken.size(); ++Of)
        Own.at(Host, Of) -= Taken.raw(Of);
    }
  }

  const Profile &P;
  Profile Out;
  profile::ValueTable Own;
  std::vector<Index> NewIndex;
  DenseMap<std::pair<StringRef, Index>, Index> Functions;
  DenseMap<std::tuple<Index, Index, uint32_t>, Index> Frames;
  DenseMap<const profile::Body *,
           std::pair<trace::FunctionInfo, std::optional<profile::FlowSolver>>>
      Solvers;
};

} // namespace

Expected<Profile> splitInlined(const Profile &P) {
  if (!P.hasProbes() && P.InlinedSites.empty())
    return createStringError(
        "--inlined finds no inlined code in the imported file");
  if (P.hasProbes() && !P.Metrics[metric::Time].HasLines &&
      (!P.Graphs || !P.Graphs->HasFlows || P.Graphs->Bodies.empty()) &&
      none_of(P.Spots, [](auto &S) { return S.InlinedSite != None; }))
    return createStringError(
        "--inlined needs counted cycles, since the lines have no time; " +
        HowToCountCycles);
  return Splitter(P).run();
}

} // namespace footfall::analysis
