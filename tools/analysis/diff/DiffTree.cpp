// Contexts of either side with the same path of matched functions become one
// node. A piece of a function is folded into the call that it continues.

#include "analysis/diff/DiffTree.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

class TreeBuilder {
public:
  explicit TreeBuilder(const Diff &D) : D(D) { Tree.Nodes.emplace_back(); }

  DiffTree run(ArrayRef<Index> Wanted) {
    if (Wanted.empty()) {
      size_t Most = std::max(D.Profiles.Old->Contexts.size(),
                             D.Profiles.New->Contexts.size());
      Known.reserve(Most);
      Tree.Nodes.reserve(Most + Most / 8);
    }
    for (Side S : BothSides)
      place(S, Wanted.empty() ? std::vector(contexts(S).size(), true)
                              : leadsTo(S, Wanted));
    // A node's figures are whole, even if only some of its contexts, or only
    // the other side's, lead to what is wanted.
    for (Side S : BothSides) {
      if (!Wanted.empty())
        place(S, std::vector(contexts(S).size(), false));
      addFigures(S);
    }
    return std::move(Tree);
  }

private:
  ArrayRef<profile::Context> contexts(Side S) const {
    return D.Profiles[S]->Contexts;
  }

  std::vector<bool> leadsTo(Side S, ArrayRef<Index> Wanted) const {
    std::vector<bool> IsWanted(D.Functions.size()), Leads(contexts(S).size());
    for (Index Id : Wanted)
      IsWanted[Id] = true;
    for (auto [I, C] : enumerate(contexts(S)))
      if (C.Function != None && IsWanted[D.Match.Functions.idOf(S, C.Function)])
        for (Index At = I; At != None && !Leads[At];
             At = contexts(S)[At].Parent)
          Leads[At] = true;
    return Leads;
  }

  /// Finds each context's node, and makes it for those that \p MayAdd.
  void place(Side S, const std::vector<bool> &MayAdd) {
    std::vector<Index> &NodeOf = Tree.NodeOf[S];
    NodeOf.assign(contexts(S).size(), None);
    for (Index I = 0; I != NodeOf.size();) {
      const profile::Context &C = contexts(S)[I];
      NodeOf[I] =
          C.Function == None ? 0
          : D.continuesCall(S, I)
              ? NodeOf[C.Parent]
              : childOf(NodeOf[C.Parent], D.Match.Functions.idOf(S, C.Function),
                        C.IsCoarse, MayAdd[I]);
      I = NodeOf[I] == None ? C.End : I + 1;
    }
  }

  Index childOf(Index Parent, Index Function, bool IsCoarse, bool MayAdd) {
    std::pair Key{Parent, Function * 2 + IsCoarse};
    if (!MayAdd) {
      auto It = Known.find(Key);
      return It == Known.end() ? None : It->second;
    }
    auto [It, IsNew] = Known.try_emplace(Key, Tree.Nodes.size());
    if (IsNew) {
      Index Sibling = std::exchange(Tree.Nodes[Parent].FirstChild, It->second);
      Tree.Nodes.push_back({{}, Function, Parent, None, Sibling, IsCoarse});
    }
    return It->second;
  }

  void addFigures(Side S) {
    for (auto [I, C] : enumerate(contexts(S))) {
      if (C.Function == None || Tree.NodeOf[S][I] == None)
        continue;
      Tally Part = D.tallyOf(S, I), &Sum = Tree.Nodes[Tree.NodeOf[S][I]][S];
      Sum.Ran |= Part.Ran;
      Sum.Calls += Part.Calls;
      Sum.Self += Part.Self;
      if (!D.continuesCall(S, I))
        Sum.Total += Part.Total;
      if (contexts(S)[C.Parent].Function == None) {
        Tree.Nodes[0][S].Ran = true;
        Tree.Nodes[0][S].Total += Part.Total;
      }
    }
  }

  const Diff &D;
  DiffTree Tree;
  DenseMap<std::pair<Index, Index>, Index> Known;
};

} // namespace

DiffTree compareTrees(const Diff &D, ArrayRef<Index> Wanted) {
  return TreeBuilder(D).run(Wanted);
}

std::vector<Index> DiffTree::childrenOf(const Diff &D, Index Node,
                                        DiffOrder By) const {
  std::vector<Index> Children;
  for (Index I = Nodes[Node].FirstChild; I != None; I = Nodes[I].NextSibling)
    Children.push_back(I);
  sort(Children, [&](Index A, Index B) {
    return D.ranksAbove(Nodes[A], Nodes[B], By) ||
           (!D.ranksAbove(Nodes[B], Nodes[A], By) && A < B);
  });
  return Children;
}

std::vector<Index> DiffTree::pathTo(Index Node) const {
  std::vector<Index> Path;
  for (; Node != 0; Node = Nodes[Node].Parent)
    Path.push_back(Node);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

std::vector<ChangedPaths> findChangedPaths(const Diff &D,
                                           const DiffTree &Tree) {
  std::vector<ChangedPaths> Result(D.Functions.size());
  std::vector<std::array<uint64_t, 3>> Largest(D.Functions.size());
  for (auto [I, Node] : drop_begin(enumerate(Tree.Nodes))) {
    Index Id = Node.Function;
    std::array Size{D.self(Node).size(),
                    D.hasCalls(Id) ? Diff::calls(Node).size() : 0,
                    D.total(Node).size()};
    Result[Id].Count += Size != decltype(Size){};
    if (Size > Largest[Id]) {
      Largest[Id] = Size;
      Result[Id].Most = I;
    }
  }
  return Result;
}

Index findOriginOfCalls(const DiffTree &Tree, Index Node) {
  Change Calls = Diff::calls(Tree.Nodes[Node]);
  Index Origin = None;
  for (; Node != 0; Node = Tree.Nodes[Node].Parent) {
    Change Above = Diff::calls(Tree.Nodes[Node]);
    if (!Above.size() || Above.grew() != Calls.grew())
      break;
    Origin = Node;
  }
  return Origin;
}

} // namespace footfall::analysis
