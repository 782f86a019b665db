// Both trees grow from their roots, always by the best node that is not yet
// shown.

#include "analysis/tree/TreeTrim.h"
#include "analysis/tree/CallerTree.h"

#include <queue>

using namespace llvm;

namespace footfall::analysis {

TrimmedTree trimTopDown(const Profile &P, Order By, size_t Limit) {
  TrimmedTree Tree{buildTree(P, By)};
  const std::vector<TreeNode> &Nodes = Tree.Nodes;
  std::vector<bool> IsListed = findListedPaths(P, Nodes);
  Tree.IsCut.resize(Nodes.size());
  if (Limit >= Nodes.size()) {
    Tree.IsShown = std::move(IsListed);
    return Tree;
  }

  Tree.IsShown.resize(Nodes.size());
  auto IsWorse = [&](Index A, Index B) {
    return ranksAbove(Nodes[B], Nodes[A], By);
  };
  std::priority_queue<Index, std::vector<Index>, decltype(IsWorse)> Frontier(
      IsWorse, Nodes.front().Children);
  while (!Frontier.empty()) {
    Index Best = Frontier.top();
    Frontier.pop();
    if (!IsListed[Best])
      continue;
    if (!Limit) {
      Tree.IsCut[Nodes[Best].Parent] = true;
      continue;
    }
    --Limit;
    Tree.IsShown[Best] = true;
    for (Index Child : Nodes[Best].Children)
      Frontier.push(Child);
  }
  return Tree;
}

TrimmedTree trimBottomUp(const Profile &P, Order By, size_t Limit) {
  constexpr double Decay = 0.6;
  struct Offer {
    double Worth, Weight;
    /// The caller tree's node, which of its children this is, and its copy
    /// here.
    Index Parent, Position, ParentCopy;

    bool operator<(const Offer &Other) const {
      return std::tie(Worth, Weight, Other.ParentCopy) <
             std::tie(Other.Worth, Other.Weight, ParentCopy);
    }
  };

  CallerTree Callers(P, By);
  std::priority_queue<Offer> Frontier;
  // Children are best first, so each needs offering only once the last is
  // taken.
  auto Make = [&](Offer O) {
    const std::vector<Index> &Children = Callers[O.Parent].Children;
    if (O.Position == Children.size())
      return;
    O.Worth = O.Weight *
              static_cast<double>(valueOf(Callers[Children[O.Position]], By));
    Frontier.push(O);
  };
  Make({0, 1, 0, 0, 0});
  TrimmedTree Tree{{{Callers[0]}}};
  Tree.Nodes.front().Children.clear();
  for (Limit = std::min(Limit, MostCallerNodes); Limit && !Frontier.empty();
       --Limit) {
    Offer Best = Frontier.top();
    Frontier.pop();
    Index Node = Callers[Best.Parent].Children[Best.Position],
          Copy = Tree.Nodes.size();
    Tree.Nodes.push_back(Callers[Node]);
    Tree.Nodes.back().Parent = Best.ParentCopy;
    Tree.Nodes[Best.ParentCopy].Children.push_back(Copy);
    Callers.expand(Node);
    Make({0, Best.Weight * Decay, Node, 0, Copy});
    ++Best.Position;
    Make(Best);
  }
  Tree.IsShown.assign(Tree.Nodes.size(), true);
  Tree.IsCut.resize(Tree.Nodes.size());
  for (; !Frontier.empty(); Frontier.pop())
    Tree.IsCut[Frontier.top().ParentCopy] = true;
  return Tree;
}

} // namespace footfall::analysis
