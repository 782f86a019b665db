// A call that inlined code made is on every line of its chain: the one that has
// it, and those of the calls that were inlined to bring it into the function.

#include "analysis/source/LineCosts.h"
#include "analysis/totals/Recursion.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

void addCalls(LineCost &Line, const CallsFromLine &More) {
  Line.Calls += More.Calls;
  Line.InCalls += More.Total;
  auto Known = find_if(Line.Callees, [&](const CallsFromLine &Each) {
    return Each.Callee == More.Callee;
  });
  if (Known == Line.Callees.end())
    return Line.Callees.push_back(More);
  Known->Calls += More.Calls;
  Known->Total += More.Total;
}

} // namespace

LineCosts
costLines(const Profile &P, ArrayRef<Arc> Arcs, LineScope Scope,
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
  forEachLine(P, Scope, [&](profile::Line &L) {
    if (!IsWanted(L.Function, L.InlinedFrom, L.Where))
      return;
    Lines[L.Where].add(L);
    Lines[L.Where].HasCode = true;
  });
  for (auto [I, F] : enumerate(P.Functions))
    if (IsWanted(I, None, F.Start))
      Lines[F.Start].Starts.push_back(I);
  for (const Arc &A : Arcs)
    if (IsWanted(A.Caller, None, A.Site))
      addCalls(Lines[A.Site], {A.Callee, A.Calls, A.Total});

  auto AddInlined = [&](Index From, Index Site, const CallsFromLine &More) {
    for (; Site != None; Site = P.InlinedSites[Site].Outer)
      if (const profile::InlinedSite &At = P.InlinedSites[Site];
          IsWanted(P.Contexts[From].Function, At.InlinedFrom, At.Where))
        addCalls(Lines[At.Where], More);
  };
  if (!P.InlinedSites.empty()) {
    Outermost Outer(P.Functions.size());
    for (auto [I, C] : enumerate(P.Contexts))
      if (C.Function != None && !C.IsCoarse && Outer.visit(C.Function, I, C))
        AddInlined(C.Parent, C.InlinedSite, {C.Function, 0, C.Total});
    for (const profile::Call &C : P.Calls)
      if (C.InlinedSite != None && P.Contexts[C.To].Function != None)
        AddInlined(C.From, C.InlinedSite, {P.Contexts[C.To].Function, C.Count});
  }

  for (LineCost &Line : make_second_range(Lines))
    sort(Line.Callees, [](const CallsFromLine &A, const CallsFromLine &B) {
      return std::tuple(A.Total.timeNs(), A.Total.cycles(), A.Calls, B.Callee) >
             std::tuple(B.Total.timeNs(), B.Total.cycles(), B.Calls, A.Callee);
    });
  return Lines;
}

} // namespace footfall::analysis
