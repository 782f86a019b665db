// A coarse context and the contexts below it are the sources. With their calls
// they form a graph, and each is replaced by copies on the paths that lead
// there.
//
// Samples have their whole paths, so time goes where it was spent. What was
// counted is known only for each source. It is dealt out among the copies, as
// their samples and their callers' calls suggest.

#include "profile/CoarseContexts.h"
#include "profile/Graph.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace footfall::profile {
namespace {

class CoarseSpreader : public Unfolder {
public:
  CoarseSpreader(Profile &P, ValueTable &Own, ArrayRef<SampledStep> Steps)
      : P(P), Own(Own), Steps(Steps), FirstCopy(P.Contexts.size()),
        NodeOf(FirstCopy, Graph::Top), CallerOfStep(Steps.size(), None) {}

  void run() {
    findSources();
    takeCalls();
    takeParts(P.Flows, Flows);
    takeParts(P.Spots, Spots);
    Uses.resize(G.Nodes.size());
    placeSamples();
    // An arc with nothing left to deal would make contexts that nobody entered.
    erase_if(G.Arcs, [](const Graph::Arc &A) { return !A.Count; });
    joinOrphans();
    unfold(G, P.Contexts, /*Top=*/None, FirstCopy);
    for (Index I = FirstCopy; I != P.Contexts.size() && !Unarrived.empty();
         ++I) {
      uint64_t &Owed = Unarrived[P.Contexts[I].Function];
      uint64_t Taken = std::min(Owed, Own.raw(I, metric::Calls));
      Own.at(I, metric::Calls) -= Taken;
      Owed -= Taken;
    }
  }

  Index descend(Index Parent, const Graph::Arc &A, uint64_t Calls) override {
    // Nothing in this set leads to it.
    if (Parent == None) {
      ArrayRef<Graph::Sighting> Seen = G.Nodes[A.To].Sightings;
      if (!Seen.empty())
        return Seen.front().Context;
      Parent = P.Contexts[coarseAbove(Sources[A.To])].Parent;
    }
    Index Copy = copyOf(Sources[A.To], Parent, {A.Site, A.InlinedSite});
    recur({Parent, Copy, A.Site, Calls, A.InlinedSite});
    return Copy;
  }

  void recur(const Call &Made) override {
    if (!Made.Count)
      return;
    P.Calls.push_back(Made);
    Own.at(Made.To, metric::Calls) += Made.Count;
  }

  void deal(Index Node, ArrayRef<Index> Copies,
            ArrayRef<double> Weights) override {
    // Lines under a filter need no more, and a function has many flows.
    constexpr size_t MostWithFlows = 64;
    constexpr double Slight = 1e-9;
    Values &Self = G.Nodes[Node].Self;
    if (static_cast<int64_t>(Self.raw(metric::Calls)) < 0)
      Unarrived[G.Nodes[Node].Function] -=
          std::exchange(Self.at(metric::Calls), 0);
    std::vector<double> OfCalls = Weights;
    if (P.Functions[G.Nodes[Node].Function].HasUnknownCallers)
      for (auto [Copy, Weight] : zip_equal(Copies, OfCalls))
        Weight = hasProbedCaller(Copy) ? 0 : Weight + Slight;
    for (MetricId Of = 0; Of != Self.size(); ++Of)
      split(Self.raw(Of), Copies,
            Of == metric::Calls ? ArrayRef(OfCalls) : Weights,
            [&](Index Copy, uint64_t Part) { Own.at(Copy, Of) += Part; });
    for (const Flow &F : Flows[Node])
      split(F.Count, Copies, Weights.take_front(MostWithFlows),
            [&](Index Copy, uint64_t Part) {
              P.Flows.push_back({Copy, F.Gauge, Part});
            });
    for (const Spot &S : Spots[Node])
      split(S.Value, Copies, Weights, [&](Index Copy, uint64_t Part) {
        P.Spots.push_back(
            {Copy, S.Site, S.InlinedSite, S.Of, Part, None, S.SizeClass});
      });
    for (const LockUse &U : Uses[Node]) {
      if (U.As == LockUse::Stuck)
        P.LockUses.emplace_back(U).Context = Copies.front();
      split(U.Ns, Copies, Weights, [&](Index Copy, uint64_t Part) {
        P.LockUses.push_back({Copy, U.Lock, U.As, U.IsSpinning, Part});
      });
    }
  }

private:
  /// An amount that has wrapped below zero stays in one piece.
  template <typename Action>
  static void split(uint64_t Amount, ArrayRef<Index> Copies,
                    ArrayRef<double> Weights, Action Give) {
    if (!Amount)
      return;
    if (static_cast<int64_t>(Amount) < 0)
      return Give(Copies.front(), Amount);
    for (auto [Copy, Part] : zip(Copies, apportion(Amount, Weights)))
      if (Part)
        Give(Copy, Part);
  }

  bool isSource(Index Context) const { return NodeOf[Context] != Graph::Top; }

  Index coarseAbove(Index Source) const {
    while (!P.Contexts[Source].IsCoarse)
      Source = P.Contexts[Source].Parent;
    return Source;
  }

  void findSources() {
    Own.grow(FirstCopy);
    for (auto [I, C] : enumerate(P.Contexts)) {
      if (!C.IsCoarse && (C.Parent == None || !isSource(C.Parent)))
        continue;
      Graph::Node New{C.Function};
      for (auto [Of, Value] : enumerate(Own.row(I)))
        New.Self.at(Of) = std::exchange(Value, 0);
      NodeOf[I] = G.add(New);
      Sources.push_back(I);
    }
  }

  using ArcKey = std::tuple<Index, Index, Index, uint32_t, Index>;
  static ArcKey keyOf(Index From, Index To, CallSite At) {
    return {From, To, At.Where.File, At.Where.Line, At.Inlined};
  }

  /// A source keeps as its own only the entries that no call accounts for.
  void takeCalls() {
    erase_if(P.Calls, [&](const Call &C) {
      if (!isSource(C.To)) {
        // Only a damaged file leads out of a source.
        return isSource(C.From);
      }
      auto [It, IsNew] = Arcs.try_emplace(
          keyOf(C.From, C.To, {C.Site, C.InlinedSite}), G.Arcs.size());
      if (IsNew)
        G.Arcs.push_back({NodeOf[C.From], NodeOf[C.To], 0, 0, C.Site,
                          C.InlinedSite, isSource(C.From) ? None : C.From});
      G.Arcs[It->second].Count += C.Count;
      G.Arcs[It->second].Weight += static_cast<double>(C.Count);
      G.Nodes[NodeOf[C.To]].Self.at(metric::Calls) -= C.Count;
      return true;
    });
  }

  bool hasProbedCaller(Index Context) const {
    Index Caller = P.Contexts[P.Contexts[Context].Parent].Function;
    return Caller != None && P.Functions[Caller].IsInstrumented;
  }

  /// A call that began before this set has no count to hold it below its
  /// caller. Nor has a light callback, which may have no sample either.
  void joinOrphans() {
    std::vector<bool> IsEntered(G.Nodes.size());
    for (const Graph::Arc &A : G.Arcs)
      IsEntered[A.To] = true;
    for (Index Node = Graph::Top + 1; Node != Sources.size(); ++Node) {
      const Context &C = P.Contexts[Sources[Node]];
      const Graph::Node &N = G.Nodes[Node];
      if (!C.IsCoarse && !IsEntered[Node] && N.Self.any() &&
          N.Sightings.empty())
        G.Arcs.push_back({NodeOf[C.Parent], Node, 0, 0, C.Site, C.InlinedSite});
      else if (C.IsCoarse && P.Functions[C.Function].HasUnknownCallers &&
               N.Self[metric::Calls] &&
               all_of(N.Sightings, [&](const Graph::Sighting &S) {
                 return hasProbedCaller(S.Context);
               }))
        G.Arcs.push_back({.From = Graph::Top,
                          .To = Node,
                          .Weight = static_cast<double>(N.Self[metric::Calls]),
                          .Caller = C.Parent});
    }
  }

  template <typename Part>
  void takeParts(std::vector<Part> &All,
                 std::vector<std::vector<Part>> &Taken) {
    Taken.resize(G.Nodes.size());
    erase_if(All, [&](const Part &Each) {
      if (isSource(Each.Context))
        Taken[NodeOf[Each.Context]].push_back(Each);
      return isSource(Each.Context);
    });
  }

  Index copyOf(Index Source, Index Parent, CallSite At) {
    Context Like = P.Contexts[Source];
    auto [It, IsNew] = Children.try_emplace(keyOf(Parent, Like.Function, At),
                                            P.Contexts.size());
    if (IsNew)
      P.Contexts.push_back({Parent, Like.Function, Like.Thread, 0, At.Where,
                            /*IsCoarse=*/true, At.Inlined});
    return It->second;
  }

  /// A context that a sample has been in. It was entered at least once.
  Index sight(Index Source, Index Parent, Index SourceOfParent, CallSite At) {
    Index Copy = copyOf(Source, Parent, At);
    if (!Sighted.insert({Source, Copy}).second)
      return Copy;
    G.Nodes[NodeOf[Source]].Sightings.push_back({Copy});
    auto It = Arcs.find(keyOf(SourceOfParent, Source, At));
    if (It != Arcs.end() && G.Arcs[It->second].Count) {
      --G.Arcs[It->second].Count;
      recur({Parent, Copy, At.Where, 1, At.Inlined});
    }
    return Copy;
  }

  /// The copy of \p Source on the path of step \p Above. None if that is not
  /// known.
  Index sightBelow(Index Source, Index Above) {
    if (!isSource(Source))
      return Source;
    if (Above == None || CallerOfStep[Above] == None)
      return None;
    SmallVector<Index> Down{Source};
    while (!P.Contexts[Down.back()].IsCoarse)
      Down.push_back(P.Contexts[Down.back()].Parent);
    Index Copy = sight(Down.pop_back_val(), CallerOfStep[Above],
                       Steps[Above].Caller, Steps[Above].Site);
    for (Index Each : reverse(Down)) {
      Context C = P.Contexts[Each];
      Copy = sight(Each, Copy, C.Parent, {C.Site, C.InlinedSite});
    }
    return Copy;
  }

  Index placeOf(const SampledStep &S, Index Caller) {
    if (S.Callee == S.Caller || Caller == None)
      return Caller;
    return P.Contexts[S.Callee].IsCoarse
               ? sight(S.Callee, Caller, S.Caller, S.Site)
               : sightBelow(S.Callee, S.Above);
  }

  void placeSamples() {
    uint64_t AstrayNs = 0;
    for (auto [I, S] : enumerate(Steps)) {
      CallerOfStep[I] = sightBelow(S.Caller, S.Above);
      if (!S.Time.any() && S.Locks.empty())
        continue;
      if (Index At = placeOf(S, CallerOfStep[I]); At != None) {
        Own.add(At, S.Time);
        AstrayNs += S.IsGuess ? S.Time[metric::Time] : 0;
        for (const LockUse &U : S.Locks)
          P.LockUses.emplace_back(U).Context = At;
      } else if (isSource(S.Callee)) {
        G.Nodes[NodeOf[S.Callee]].Self += S.Time;
        append_range(Uses[NodeOf[S.Callee]], S.Locks);
        AstrayNs += S.Time[metric::Time];
      }
    }

    // Samples stand for more time as a run goes on, so time is the weight.
    std::vector<double> Below(P.Contexts.size());
    double AllNs = static_cast<double>(AstrayNs), AllSamples = 0;
    for (Index I = P.Contexts.size(); I--;) {
      AllNs += static_cast<double>(Own.raw(I, metric::Time));
      AllSamples += static_cast<double>(Own.raw(I, metric::Samples));
      Below[I] += static_cast<double>(Own.raw(I, metric::Running));
      if (I >= FirstCopy)
        Below[P.Contexts[I].Parent] += Below[I];
    }
    double InSamples = AllSamples / std::max(AllNs, 1.0);
    for (Graph::Node &N : G.Nodes)
      for (Graph::Sighting &S : N.Sightings)
        S = {S.Context,
             InSamples *
                 static_cast<double>(Own.raw(S.Context, metric::Running)),
             InSamples * Below[S.Context]};

    constexpr double Negligible = 0.005;
    P.HasEstimatedPaths = P.HasEstimatedTotals = true;
    P.HasSampledPaths = static_cast<double>(AstrayNs) <= Negligible * AllNs;
  }

  Profile &P;
  ValueTable &Own;
  ArrayRef<SampledStep> Steps;
  const Index FirstCopy;
  Graph G;
  /// By context, and the other way round.
  std::vector<Index> NodeOf, Sources{None};
  /// By node.
  std::vector<std::vector<Flow>> Flows;
  std::vector<std::vector<Spot>> Spots;
  std::vector<std::vector<LockUse>> Uses;
  DenseMap<ArcKey, Index> Arcs, Children;
  DenseSet<std::pair<Index, Index>> Sighted;
  std::vector<Index> CallerOfStep;
  /// By function: calls that were counted a moment before a save, and entered
  /// it a moment after.
  DenseMap<Index, uint64_t> Unarrived;
};

} // namespace

void spreadCoarseContexts(Profile &P, ValueTable &Own,
                          ArrayRef<SampledStep> Steps) {
  if (any_of(P.Contexts, std::mem_fn(&Context::IsCoarse)))
    CoarseSpreader(P, Own, Steps).run();
}

} // namespace footfall::profile
