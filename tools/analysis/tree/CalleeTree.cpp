// A node holds its contexts. Their children follow them in preorder, so
// expanding it costs only as much as it has children.

#include "analysis/tree/CalleeTree.h"
#include "analysis/totals/Recursion.h"

using namespace llvm;

namespace footfall::analysis {

CalleeTree::CalleeTree(const Profile &P)
    : P(P), Nodes(1), Extras(1), CallsBefore(P.Contexts.size() + 1),
      IsReentered(P.Contexts.size()), ChildOf(P.Functions.size(), None) {
  for (auto [I, C] : enumerate(P.Contexts))
    CallsBefore[I + 1] = CallsBefore[I] + C.Calls;
  for (const profile::Call &C : P.Calls)
    if (leadsBack(P, C))
      IsReentered[C.To] = true;
  for (Index Top = 0; Top != P.Contexts.size(); Top = P.Contexts[Top].End)
    add(0, Top);
}

void CalleeTree::add(Index Node, Index Context) {
  const profile::Context &C = P.Contexts[Context];
  TreeNode &To = Nodes[Node];
  To.Calls += C.Calls;
  To.Self += C.Self;
  To.Total += C.Total;
  To.IsRecursive |= IsReentered[Context];
  To.IsCoarse |= C.IsCoarse;
  Extras[Node].CallsWithin += CallsBefore[C.End] - CallsBefore[Context];
  if (C.End != Context + 1)
    Extras[Node].Parents.push_back(Context);
}

void CalleeTree::expand(Index Node) {
  if (Extras[Node].Parents.empty())
    return;
  for (Index Parent : std::exchange(Extras[Node].Parents, {}))
    for (Index I = Parent + 1; I != P.Contexts[Parent].End;
         I = P.Contexts[I].End) {
      Index &Child = ChildOf[P.Contexts[I].Function];
      if (Child == None) {
        Child = Nodes.size();
        Nodes.push_back({{}, P.Contexts[I].Function, Node});
        Nodes[Node].Children.push_back(Child);
        Extras.emplace_back();
      }
      add(Child, I);
    }
  for (Index Child : Nodes[Node].Children)
    ChildOf[Nodes[Child].Function] = None;
}

} // namespace footfall::analysis
