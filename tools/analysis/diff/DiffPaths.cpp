// Walks the tree that the two profiles share.

#include "analysis/diff/DiffPaths.h"

#include <queue>

using namespace llvm;

namespace footfall::analysis {

std::vector<ChangedPaths> findChangedPaths(const Diff &D, CallTree &Tree,
                                           ArrayRef<Index> Wanted) {
  std::vector<bool> IsWanted(D.numFunctions());
  for (Index F : Wanted)
    IsWanted[F] = true;
  std::vector<ChangedPaths> Result(D.numFunctions());
  std::vector<std::array<uint64_t, 3>> Largest(D.numFunctions());
  Tree.expandAll();
  for (Index I = 1; I != Tree.size(); ++I) {
    Index F = Tree[I].Function;
    if (!IsWanted[F])
      continue;
    Tallies T = Tree.talliesOf(I);
    std::array Size{D.self(T).size(), D.hasCalls(F) ? Diff::calls(T).size() : 0,
                    D.total(T).size()};
    Result[F].Count += Size != decltype(Size){};
    if (Size > Largest[F]) {
      Largest[F] = Size;
      Result[F].Most = I;
    }
  }
  return Result;
}

Index findOriginOfCalls(const CallTree &Tree, Index Node) {
  Change Calls = Diff::calls(Tree.talliesOf(Node));
  Index Origin = None;
  for (; Node != 0; Node = Tree[Node].Parent) {
    Change Above = Diff::calls(Tree.talliesOf(Node));
    if (!Above.size() || Above.grew() != Calls.grew())
      break;
    Origin = Node;
  }
  return Origin;
}

std::vector<bool> chooseChangedNodes(const Diff &D, CallTree &Tree,
                                     DiffOrder Order, size_t Limit,
                                     bool TakesUnchanged) {
  Tree.expandAll();
  // A path is worth as much as the best below it. Otherwise two changes that
  // cancel out would hide each other.
  std::vector<std::optional<Rank>> Best(Tree.size());
  for (Index I = Tree.size(); --I;) {
    Tallies T = Tree.talliesOf(I);
    if ((Diff::ran(T.Old) || Diff::ran(T.New)) &&
        (TakesUnchanged || D.markOf(Tree[I].Function, T) != Mark::Same))
      Best[I] = std::max(Best[I], std::optional(D.rankOf(T, Order)));
    Best[Tree[I].Parent] = std::max(Best[Tree[I].Parent], Best[I]);
  }
  std::priority_queue<std::pair<Rank, Index>> Frontier;
  std::vector<bool> Chosen(Tree.size());
  for (Index At = 0;; --Limit) {
    Chosen[At] = true;
    for (Index Child : Tree.children(At))
      if (Best[Child])
        Frontier.emplace(*Best[Child], ~Child);
    if (!Limit || Frontier.empty())
      return Chosen;
    At = ~Frontier.top().second;
    Frontier.pop();
  }
}

} // namespace footfall::analysis
