// A call that inlined code made is on every line of its chain: the one that has
// it, and those of the calls that were inlined to bring it into the function.

#include "analysis/source/LineCosts.h"
#include "analysis/totals/Recursion.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

void addCalls(LineCost &Line, Index Callee, const Values &Total) {
  Line.InCalls += Total;
  auto Known =
      find_if(Line.Callees, [&](const Arc &A) { return A.Callee == Callee; });
  (Known == Line.Callees.end() ? Line.Callees.emplace_back(Arc{None, Callee})
                               : *Known)
      .Total += Total;
}

} // namespace

Figure LineCost::inCalls(const Profile &P, MetricId Of) const {
  return figureOf(P, {{}, InCalls}, {Of, Extent::Total}, {None, Owner::Arc});
}

Figure LineCost::total(const Profile &P, MetricId Of) const {
  if (!P.has(Of))
    return {};
  Figure Own = self(P, Of);
  bool IsOnlySampled = !Count && P.hasProbes() && !P.Metrics[Of].IsExact;
  if ((!Own.isKnown() || IsOnlySampled) && !Starts.empty())
    return figureOf(P, Started,
                    {Of, Of == metric::Calls ? Extent::Self : Extent::Total},
                    {Starts.front()});
  if (!P.HasCallSites || (!Own.isKnown() && Callees.empty()))
    return {};
  Figure Sum = inCalls(P, Of);
  // A line that calls nothing has only what was counted on it.
  if (Callees.empty() && Sum.isKnown())
    Sum.Is = Own.Is;
  Sum.Value += Self[Of] + Inlined[Of];
  return Sum;
}

std::string explainMissingLines(const Profile &P) {
  if (P.IsOfRange)
    return "A range of time has no figures for lines.";
  if (!P.hasProbes())
    return P.LeftOut && !P.Spots.empty()
               ? "The filters left no figures on these lines."
               : "The imported file has no figures for these lines.";
  if (P.has(metric::Cycles) && !P.Graphs)
    return "With --inlined and a filter on stacks, lines have no counts.";
  if (P.LeftOut && P.has(metric::Cycles) &&
      none_of(P.Functions, [](const profile::Function &F) {
        return F.IsInstrumented && !F.HasCycles;
      }))
    return "The filters left no counts on these lines.";
  return (P.Metrics[metric::Time].HasLines ? "" : "Only calls are shown. ") +
         std::string("For a count on every line, build with "
                     "--footfall-granularity=block.");
}

LineCosts
costLines(const Profile &P, const Flat &Functions, ArrayRef<Arc> Arcs,
          LineScope Scope,
          function_ref<bool(Index, Index, profile::Position)> Wanted) {
  std::vector<bool> InScope(P.Functions.size(), Scope.Functions.empty());
  for (Index F : Scope.Functions)
    InScope[F] = true;
  auto IsWanted = [&](Index Host, Index InlinedFrom, profile::Position Where) {
    return Host != None && Where.File != None && Where.Line && InScope[Host] &&
           (Scope.File == None || Where.File == Scope.File) &&
           (!Wanted || Wanted(Host, InlinedFrom, Where));
  };

  LineCosts Lines;
  bool HasProbes = P.hasProbes();
  // Each line's hosts, and how much of it each has.
  std::map<std::pair<profile::Position, Index>, Figures> Shares;
  forEachLine(P, Scope, [&](profile::Line &L) {
    if (!IsWanted(L.Function, L.InlinedFrom, L.Where))
      return;
    Lines[L.Where].add(L);
    Lines[L.Where].HasCode |= L.Count || !HasProbes;
    Figures &Share = Shares[{L.Where, L.Function}];
    Share += {L.Self, L.Self};
    Share.Self.at(metric::Calls) += L.Count.value_or(0);
  });
  for (auto [I, F] : enumerate(P.Functions))
    if (IsWanted(I, None, F.Start)) {
      Lines[F.Start].Starts.push_back(I);
      Lines[F.Start].Started += Functions.Rows[I];
      Shares[{F.Start, I}] += Functions.Rows[I];
    }
  auto AddCalls = [&](profile::Position Where, Index Host, Index Callee,
                      const Values &Total) {
    addCalls(Lines[Where], Callee, Total);
    Shares[{Where, Host}].Total += Total;
  };
  for (const Arc &A : Arcs)
    if (IsWanted(A.Caller, None, A.Site))
      AddCalls(A.Site, A.Caller, A.Callee, A.Total);

  auto AddInlined = [&](Index From, Index Site, Index To, const Values &Total) {
    Index Host = P.Contexts[From].Function;
    for (; Site != None; Site = P.InlinedSites[Site].Outer)
      if (const profile::InlinedSite &At = P.InlinedSites[Site];
          IsWanted(Host, At.InlinedFrom, At.Where))
        AddCalls(At.Where, Host, P.Contexts[To].Function, Total);
  };
  if (!P.InlinedSites.empty()) {
    Outermost Outer(P.Functions.size());
    for (auto [I, C] : enumerate(P.Contexts))
      if (C.Function != None && Outer.visit(C.Function, I, C) &&
          C.InlinedSite != None)
        AddInlined(C.Parent, C.InlinedSite, I, costOfCall(P, I));
    for (const profile::Call &C : P.Calls)
      if (C.InlinedSite != None && P.Contexts[C.To].Function != None)
        AddInlined(C.From, C.InlinedSite, C.To, {{metric::Calls, C.Count}});
  }

  for (auto [Where, Host] : make_first_range(Shares))
    Lines[Where].Hosts.push_back(Host);
  Column By{P.has(metric::Cycles) ? metric::Cycles : P.mainMetric(),
            Extent::Total};
  for (auto &[Where, Line] : Lines) {
    // Inlined code that is shown as a function is among the line's calls.
    if (any_of(Line.Callees,
               [&](const Arc &A) { return P.Functions[A.Callee].IsInlined; }))
      Line.Inlined = {};
    sortByRank(Line.Callees, [&](const Arc &A) {
      return std::pair(A.rank(P.mainMetric()), ~A.Callee);
    });
    sortByRank(Line.Starts,
               [&](Index F) { return rankOf(Functions.Rows[F], By); });
    sortByRank(Line.Hosts, [&, At = Where](Index F) {
      // By own code: a function may call a lambda that is on the same line.
      return rankOf(Shares[{At, F}], {By.Of});
    });
  }
  return Lines;
}

} // namespace footfall::analysis
