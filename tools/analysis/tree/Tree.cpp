// Contexts with the same path of functions become one node. A node's children
// are all made together, which takes no hash table.

#include "analysis/tree/Tree.h"
#include "analysis/totals/Recursion.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<TreeNode> buildTree(const Profile &P, Order By) {
  std::vector<TreeNode> Nodes(1);
  Nodes.reserve(P.Contexts.size() + 1);
  std::vector<Index> NodeOf(P.Contexts.size());
  // Each node's contexts, as a list from its first to its last.
  std::vector<std::pair<Index, Index>> Ends{{None, None}};
  std::vector<Index> Next(P.Contexts.size(), None);
  auto Join = [&](Index Node, Index I) {
    auto &[First, Last] = Ends[Node];
    (First == None ? First : Next[Last]) = I;
    Last = I;
    NodeOf[I] = Node;
    Nodes[Node].Calls += P.Contexts[I].Calls;
    Nodes[Node].Self += P.Contexts[I].Self;
    Nodes[Node].Total += P.Contexts[I].Total;
  };
  for (Index I = 0; I != P.Contexts.size(); I = P.Contexts[I].End)
    Join(0, I);

  // By function, and whether it is coarse: its newest node.
  std::vector<std::array<Index, 2>> Newest(P.Functions.size());
  for (std::vector<Index> Pending{0}; !Pending.empty();) {
    Index Parent = Pending.back(), FirstChild = Nodes.size();
    Pending.pop_back();
    for (Index Up = Ends[Parent].first; Up != None; Up = Next[Up])
      for (Index I = Up + 1; I != P.Contexts[Up].End; I = P.Contexts[I].End) {
        const profile::Context &C = P.Contexts[I];
        Index &Child = Newest[C.Function][C.IsCoarse];
        if (Child < FirstChild) {
          Child = Nodes.size();
          Nodes.push_back({{}, C.Function, Parent, {}, false, C.IsCoarse});
          Ends.emplace_back(None, None);
        }
        Join(Child, I);
      }
    auto Children = seq<Index>(FirstChild, Nodes.size());
    Nodes[Parent].Children.assign(Children.begin(), Children.end());
    sortChildren(Nodes, Parent, By);
    append_range(Pending, reverse(Children));
  }
  for (const profile::Call &C : P.Calls)
    if (leadsBack(P, C))
      Nodes[NodeOf[C.To]].IsRecursive = true;
  return Nodes;
}

void sortChildren(MutableArrayRef<TreeNode> Nodes, Index Parent, Order By) {
  sort(Nodes[Parent].Children, [&](Index A, Index B) {
    return ranksAbove(Nodes[A], Nodes[B], By) ||
           (!ranksAbove(Nodes[B], Nodes[A], By) && A < B);
  });
}

std::vector<bool> findListedPaths(const Profile &P, ArrayRef<TreeNode> Nodes) {
  bool AreAll = all_of(P.Functions, std::mem_fn(&profile::Function::IsListed));
  std::vector<bool> IsListed(Nodes.size(), AreAll);
  if (AreAll)
    return IsListed;
  for (size_t I = Nodes.size(); I-- > 1;)
    if (IsListed[I] || P.Functions[Nodes[I].Function].IsListed)
      IsListed[I] = IsListed[Nodes[I].Parent] = true;
  return IsListed;
}

} // namespace footfall::analysis
