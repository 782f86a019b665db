// A tree grows from its root, always by the best node that is not yet shown.

#include "analysis/tree/TreeTrim.h"

#include <queue>

using namespace llvm;

namespace footfall::analysis {
namespace {

std::vector<bool> chooseTopDown(CallTree &Tree, Column By, size_t Limit,
                                TrimmedTree &Out) {
  Tree.expandAll();
  std::vector<bool> IsListed(Tree.size());
  for (Index I = 0; I != Tree.size(); ++I)
    IsListed[I] = Tree.leadsToListed(I);
  if (Limit >= Tree.size())
    return IsListed;
  std::vector<bool> IsShown(Tree.size());
  std::priority_queue<std::pair<Rank, Index>> Frontier;
  for (Index At = 0;; --Limit) {
    IsShown[At] = true;
    for (Index Child : Tree.children(At))
      if (IsListed[Child])
        Frontier.emplace(rankOf(Tree.figuresOf(Child), By), ~Child);
    if (!Limit || Frontier.empty())
      break;
    At = ~Frontier.top().second;
    Frontier.pop();
  }
  for (Index I = 1; I != Tree.size(); ++I)
    if (IsListed[I] && !IsShown[I]) {
      ++Out.NumHidden;
      Tree.forEachContext(
          I, [&](Side S, Index C) { Out.Hidden += Tree.Of[S]->self(C); });
    }
  return IsShown;
}

std::vector<bool> chooseBottomUp(CallTree &Tree, Column By, size_t Limit,
                                 TrimmedTree &Out) {
  constexpr double Decay = 0.6;
  // A node's worth and weight, when it was offered, and the node.
  std::priority_queue<std::tuple<double, double, Index, Index>> Frontier;
  std::vector<bool> IsShown;
  Index At = 0, Turn = None;
  double Weight = 1;
  for (Limit = std::min(Limit, MostCallerNodes);; --Limit) {
    for (Index Child : Tree.children(At, By))
      Frontier.emplace(Weight * static_cast<double>(Tree.figuresOf(Child)[By]),
                       Weight, Turn--, Child);
    IsShown.resize(Tree.size());
    IsShown[At] = true;
    if (!Limit || Frontier.empty())
      break;
    std::tie(std::ignore, Weight, std::ignore, At) = Frontier.top();
    Frontier.pop();
    Weight *= Decay;
  }
  for (Index Top : Tree.children(0))
    if (!IsShown[Top]) {
      ++Out.NumHidden;
      Out.Hidden += Tree.figuresOf(Top).Self;
    }
  return IsShown;
}

} // namespace

TrimmedTree trimTree(CallTree &Tree, Column By, size_t Limit) {
  TrimmedTree Out;
  std::vector<bool> IsShown =
      (Tree.Form == CallTree::BottomUp ? chooseBottomUp
                                       : chooseTopDown)(Tree, By, Limit, Out);
  Out.Rows.reserve(count(IsShown, true));
  std::vector<TreeRow> Pending;
  auto PushChildren = [&](Index Node, Index Row, uint32_t Depth) {
    std::vector<Index> Children = Tree.children(Node, By);
    for (Index Child : reverse(Children))
      if (IsShown[Child])
        Pending.push_back({Child, Row, Depth});
      else if (Row != None)
        Out.Rows[Row].IsCut = true;
  };
  for (PushChildren(0, None, 0); !Pending.empty();) {
    TreeRow Row = Out.Rows.emplace_back(Pending.back());
    Pending.pop_back();
    PushChildren(Row.Node, Out.Rows.size() - 1, Row.Depth + 1);
  }
  return Out;
}

std::vector<Index> findHotPath(CallTree &Tree, MetricId By, size_t Longest) {
  Index At = 0;
  for (; Longest && Tree.hasChildren(At); --Longest) {
    Index Best = Tree.children(At, {By, Extent::Total}).front();
    if (At && Tree.figuresOf(Best).Total[By] <= Tree.figuresOf(At).Self[By])
      break;
    At = Best;
  }
  return Tree.pathTo(At);
}

std::vector<Index> findPathTo(CallTree &Tree, Index Function, MetricId By) {
  for (Side S : reverse(sidesOf(Tree.Of))) {
    const Profile &P = *Tree.Of[S];
    std::vector<Index> Own, Stack;
    for (auto [I, C] : enumerate(P.Contexts))
      if (C.Function == Function)
        Own.push_back(I);
    if (Own.empty())
      continue;
    sortByRank(Own, [&](Index I) {
      return rankOf({P.self(I), P.total(I)}, {By, Extent::Total});
    });
    for (Index I = Own[0]; P.Contexts[I].Parent != None;
         I = P.Contexts[I].Parent)
      Stack.push_back(I);
    Index At = 0;
    for (Index I : reverse(Stack))
      for (Index Child : Tree.children(At))
        if (Tree[Child].Function == P.Contexts[I].Function &&
            Tree[Child].IsCoarse == P.Contexts[I].IsCoarse)
          At = Child;
    return Tree.pathTo(At);
  }
  return {};
}

} // namespace footfall::analysis
