// The one call tree: contexts with the same path of functions, whatever their
// thread, call site or side, make one node. It grows on demand, since a reader
// looks at a few hundred of a million nodes, and a whole bottom-up tree can be
// as large as all stacks laid end to end.

#ifndef FOOTFALL_ANALYSIS_TREE_CALLTREE_H
#define FOOTFALL_ANALYSIS_TREE_CALLTREE_H

#include "analysis/totals/Flat.h"
#include "analysis/totals/Sides.h"

#include "llvm/ADT/Sequence.h"

namespace footfall::analysis {

/// A row's figures on each side. They are empty on a side that lacks it.
struct Tallies : Sides<Figures> {
  Owner Whose;
};

class CallTree {
public:
  enum Shape : uint8_t {
    /// One profile's coarse contexts are apart from its exact ones.
    TopDown,
    /// The same, with coarse contexts among the exact ones.
    Stacks,
    /// Each listed function, with its callers below it. A node's figures are
    /// those of the function at the top of its branch, when called through the
    /// functions between.
    BottomUp,
  };

  struct Node {
    /// Both None for a root.
    Index Function = None, Parent = None;
    bool IsCoarse = false;

  private:
    friend class CallTree;
    bool IsExpanded = false;
    Index FirstChild = 0, EndChild = 0, FirstMember = 0, EndMember = 0;
  };

  /// Node 0 is the root of everything. Parents come before their children.
  CallTree(Profiles Of, Shape Form);
  CallTree(const Profile &P, Shape Form) : CallTree({nullptr, &P}, Form) {}

  /// Another root, of only these threads' top contexts. Not for a comparison.
  Index addRoot(llvm::ArrayRef<Index> Tops);

  const Profiles Of;
  const Shape Form;

  /// The reference does not outlast the next expansion.
  const Node &operator[](Index At) const { return Nodes[At]; }
  size_t size() const { return Nodes.size(); }

  /// In the order in which they were first called.
  llvm::iota_range<Index> children(Index At);
  /// For one profile: best first.
  std::vector<Index> children(Index At, Column By);
  bool hasChildren(Index At) const;
  void expandAll();
  /// Whether a text filter leaves it, or any node below it. Bottom up, it has
  /// left only such nodes.
  bool leadsToListed(Index At) const;

  Figures figuresOf(Index At, Side S = Side::New) const;
  Tallies talliesOf(Index At) const {
    return {{figuresOf(At, Side::Old), figuresOf(At, Side::New)}, ownerOf(At)};
  }
  /// Whether to say that it is coarse. At the light granularity, all are.
  bool isMarkedCoarse(Index At) const {
    return Nodes[At].IsCoarse && !Of.New->isLight() &&
           !(Of.Old && Of.Old->isLight());
  }
  /// For figureOf.
  Owner ownerOf(Index At) const;
  /// Its calls include those that recursion folded back to it.
  bool isRecursive(Index At) const;
  /// Those whose figures it has.
  void forEachContext(Index At,
                      llvm::function_ref<void(Side, Index)> Visit) const;
  /// The nodes from the top down to \p At, without the root.
  std::vector<Index> pathTo(Index At) const;

private:
  /// The context whose figures count, and the one that its walk up the stack
  /// has got to. Those of the new side are numbered after the old side's.
  struct Member {
    Index Start, At;
  };

  llvm::ArrayRef<Member> membersOf(Index At) const;
  const profile::Context &context(Index Number) const {
    return Number < FirstNew ? Of.Old->Contexts[Number]
                             : Of.New->Contexts[Number - FirstNew];
  }
  Index firstOfSide(Index Number) const {
    return Number < FirstNew ? 0 : FirstNew;
  }
  /// Calls \p Visit with each member of the node's children, while it returns
  /// true.
  template <typename Visitor> void forEachStep(Index At, Visitor Visit) const;
  void markContexts(Side S);

  Index FirstNew;
  std::vector<Node> Nodes;
  std::vector<Member> Members;
  /// By context. Top down: a call leads back to it. Bottom up: its function is
  /// also further up the stack.
  std::vector<bool> IsRepeated;
  /// Bottom up, the first rows are whole functions.
  Sides<std::vector<FlatRow>> Functions;
  /// By context. Empty if every function is listed.
  std::vector<bool> LeadsToListed;
  /// By function, and whether it is coarse: its newest node.
  std::vector<std::array<Index, 2>> Newest;
};

} // namespace footfall::analysis

#endif
