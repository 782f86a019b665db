// Contexts with the same path of functions become one node.

#include "analysis/Tree.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace footfall::analysis {

std::vector<TreeNode> buildTree(const Profile &P, Order By) {
  std::vector<TreeNode> Nodes(1);
  std::vector<Index> NodeOf(P.Contexts.size());
  DenseMap<std::tuple<Index, Index, uint8_t>, Index> Known;
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function != None) {
      Index Parent = NodeOf[C.Parent];
      auto [It, IsNew] =
          Known.try_emplace({Parent, C.Function, C.IsCoarse}, Nodes.size());
      NodeOf[I] = It->second;
      if (IsNew) {
        Nodes.push_back({{}, C.Function, Parent, {}, false, C.IsCoarse});
        Nodes[Parent].Children.push_back(NodeOf[I]);
      }
    }
    TreeNode &Node = Nodes[NodeOf[I]];
    Node.Calls += C.Calls;
    Node.Self += C.Self;
    Node.Total += C.Total;
  }
  for (const profile::Call &C : P.Calls)
    if (C.To <= C.From && C.From < P.Contexts[C.To].End)
      Nodes[NodeOf[C.To]].IsRecursive = true;
  for (Index Parent = 0; Parent != Nodes.size(); ++Parent)
    sortChildren(Nodes, Parent, By);
  return Nodes;
}

void sortChildren(MutableArrayRef<TreeNode> Nodes, Index Parent, Order By) {
  sort(Nodes[Parent].Children, [&](Index A, Index B) {
    return ranksAbove(Nodes[A], Nodes[B], By) ||
           (!ranksAbove(Nodes[B], Nodes[A], By) && A < B);
  });
}

std::vector<bool> findListedPaths(const Profile &P, ArrayRef<TreeNode> Nodes) {
  std::vector<bool> IsListed(Nodes.size());
  for (size_t I = Nodes.size(); I-- > 1;)
    if (IsListed[I] || P.Functions[Nodes[I].Function].IsListed)
      IsListed[I] = IsListed[Nodes[I].Parent] = true;
  return IsListed;
}

} // namespace footfall::analysis
