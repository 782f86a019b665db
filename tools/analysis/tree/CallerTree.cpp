// Each context starts a walk up its stack. A node holds the walks that have
// come by its path, and expanding it takes each one step further.

#include "analysis/tree/CallerTree.h"
#include "analysis/totals/Recursion.h"

using namespace llvm;

namespace footfall::analysis {

CallerTree::CallerTree(const Profile &P, Order By)
    : P(P), By(By), Nodes(1), Walks(1), IsInner(P.Contexts.size()),
      ChildOf(P.Functions.size(), None) {
  // Unlike the functions themselves, this stays in the cache.
  std::vector<bool> IsListed(P.Functions.size());
  for (auto [I, F] : enumerate(P.Functions))
    IsListed[I] = F.IsListed;
  Nodes.reserve(2 * P.Functions.size());
  Outermost Outer(P.Functions.size());
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None || !IsListed[C.Function])
      continue;
    IsInner[I] = !Outer.visit(C.Function, I, C);
    Nodes.front().Calls += C.Calls;
    Nodes.front().Self += C.Self;
    addWalk(0, {static_cast<Index>(I), static_cast<Index>(I)});
  }
  Nodes.front().Total = Nodes.front().Self;
  finishChildren(0);
}

bool CallerTree::hasCallers(Index Node) const {
  return !Nodes[Node].Children.empty() || !Walks[Node].empty();
}

void CallerTree::expand(Index Node) {
  if (Walks[Node].empty())
    return;
  for (Walk W : std::exchange(Walks[Node], {}))
    addWalk(Node, W);
  finishChildren(Node);
}

void CallerTree::addWalk(Index Parent, Walk W) {
  const profile::Context &Start = P.Contexts[W.Start], &At = P.Contexts[W.At];
  Index &Child = ChildOf[At.Function];
  if (Child == None) {
    Child = Nodes.size();
    Nodes.push_back({{}, At.Function, Parent});
    Nodes[Parent].Children.push_back(Child);
    Walks.emplace_back();
  }
  TreeNode &Node = Nodes[Child];
  Node.Calls += Start.Calls;
  Node.Self += Start.Self;
  if (!IsInner[W.Start])
    Node.Total += Start.Total;
  Node.IsCoarse |= At.IsCoarse;
  // A coarse context's parent is not known to be its caller.
  if (!At.IsCoarse && P.Contexts[At.Parent].Function != None)
    Walks[Child].push_back({W.Start, At.Parent});
}

void CallerTree::finishChildren(Index Parent) {
  for (Index Child : Nodes[Parent].Children)
    ChildOf[Nodes[Child].Function] = None;
  sortChildren(Nodes, Parent, By);
}

} // namespace footfall::analysis
