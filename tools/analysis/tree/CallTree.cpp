// A node holds only its contexts, and its figures are added up when they are
// asked for. A node's children are all made together, by a counting sort of the
// steps from its contexts, which takes no hash table.

#include "analysis/tree/CallTree.h"
#include "analysis/totals/Recursion.h"

using namespace llvm;

namespace footfall::analysis {

CallTree::CallTree(Profiles Of, Shape Form)
    : Of(Of), Form(Form), FirstNew(Of.Old ? Of.Old->Contexts.size() : 0),
      Nodes(1), IsRepeated(FirstNew + Of.New->Contexts.size()),
      Newest(Of.New->Functions.size()) {
  // Pages that are never used cost nothing.
  Members.reserve(IsRepeated.size());
  for (Side S : sidesOf(Of)) {
    markContexts(S);
    ArrayRef<profile::Context> Contexts = Of[S]->Contexts;
    Index First = S == Side::New ? FirstNew : 0;
    for (Index Top = 0; Top != Contexts.size(); Top = Contexts[Top].End)
      Members.push_back({First + Top, First + Top});
  }
  Nodes[0].EndMember = Members.size();
}

void CallTree::markContexts(Side S) {
  const Profile &P = *Of[S];
  Index First = S == Side::New ? FirstNew : 0;
  if (Form == TopDown)
    for (const profile::Call &C : P.Calls)
      if (leadsBack(P, C))
        IsRepeated[First + C.To] = true;
  if (Form != BottomUp) {
    if (all_of(P.Functions, std::mem_fn(&profile::Function::IsListed)))
      return;
    LeadsToListed.resize(IsRepeated.size());
    for (size_t I = P.Contexts.size(); I--;)
      if (const profile::Context &C = P.Contexts[I];
          C.Function != None &&
          (LeadsToListed[First + I] || P.Functions[C.Function].IsListed))
        LeadsToListed[First + I] = LeadsToListed[First + C.Parent] = true;
    return;
  }
  Functions[S] = flatten(P).Rows;
  Outermost Outer(P.Functions.size());
  for (auto [I, C] : enumerate(P.Contexts))
    IsRepeated[First + I] =
        C.Function != None && !Outer.visit(C.Function, I, C);
}

Index CallTree::addRoot(ArrayRef<Index> Tops) {
  Node &Root = Nodes.emplace_back();
  Root.FirstMember = Members.size();
  for (Index Top : Tops)
    Members.push_back({Top, Top});
  Root.EndMember = Members.size();
  return Nodes.size() - 1;
}

ArrayRef<CallTree::Member> CallTree::membersOf(Index At) const {
  return ArrayRef(Members)
      .take_front(Nodes[At].EndMember)
      .drop_front(Nodes[At].FirstMember);
}

template <typename Visitor>
void CallTree::forEachStep(Index At, Visitor Visit) const {
  ArrayRef<profile::Function> Known = Of.New->Functions;
  bool IsRoot = Nodes[At].Parent == None;
  bool ListsAll = Form != BottomUp || !IsRoot ||
                  all_of(Known, std::mem_fn(&profile::Function::IsListed));
  for (Member M : membersOf(At)) {
    const profile::Context &C = context(M.At);
    Index First = firstOfSide(M.At);
    if (Form == BottomUp && !IsRoot) {
      if (context(First + C.Parent).Function != None &&
          !Visit(Member{M.Start, First + C.Parent}))
        return;
      continue;
    }
    for (Index I = M.At + 1; I != First + C.End;
         I = Form == BottomUp ? I + 1 : First + context(I).End)
      if ((ListsAll || Known[context(I).Function].IsListed) &&
          !Visit(Member{I, I}))
        return;
  }
}

bool CallTree::hasChildren(Index At) const {
  bool Has = false;
  forEachStep(At, [&](Member) { return !(Has = true); });
  return Has;
}

iota_range<Index> CallTree::children(Index At) {
  if (std::exchange(Nodes[At].IsExpanded, true))
    return seq(Nodes[At].FirstChild, Nodes[At].EndChild);
  Index First = Nodes.size();
  SmallVector<std::pair<Index, Member>, 16> Steps;
  forEachStep(At, [&](Member M) {
    const profile::Context &C = context(M.At);
    Index &Child = Newest[C.Function][Form == TopDown && !Of.Old &&
                                      C.IsCoarse && !Of.New->isLight()];
    if (Child < First) {
      Child = Nodes.size();
      Nodes.emplace_back().Function = C.Function;
      Nodes.back().Parent = At;
    }
    // A path can be missing below an estimate.
    Nodes[Child].IsCoarse |= C.IsCoarse || (Of.Old && Nodes[At].IsCoarse);
    ++Nodes[Child].EndMember;
    Steps.emplace_back(Child, M);
    return true;
  });

  Index Next = Members.size();
  for (Node &Child : drop_begin(Nodes, First)) {
    Child.FirstMember = Next;
    Next += std::exchange(Child.EndMember, Next);
  }
  Members.resize(Next);
  for (auto [Child, M] : Steps)
    Members[Nodes[Child].EndMember++] = M;
  return seq<Index>(Nodes[At].FirstChild = First,
                    Nodes[At].EndChild = Nodes.size());
}

std::vector<Index> CallTree::children(Index At, Column By) {
  iota_range<Index> All = children(At);
  std::vector<Index> Sorted(All.begin(), All.end());
  sortByRank(Sorted, [&](Index I) { return rankOf(figuresOf(I), By); });
  return Sorted;
}

void CallTree::expandAll() {
  Nodes.reserve(IsRepeated.size() + 1);
  // Depth first, which is the contexts' own order.
  for (std::vector<Index> Pending{0}; !Pending.empty();) {
    Index At = Pending.back();
    Pending.pop_back();
    append_range(Pending, reverse(children(At)));
  }
}

bool CallTree::leadsToListed(Index At) const {
  return LeadsToListed.empty() ||
         any_of(membersOf(At), [&](Member M) { return LeadsToListed[M.At]; });
}

Figures CallTree::figuresOf(Index At, Side S) const {
  if (Nodes[At].Parent == 0 && !Functions[S].empty())
    return Functions[S][Nodes[At].Function];
  Figures Sum;
  for (Member M : membersOf(At)) {
    if ((M.Start >= FirstNew) != (S == Side::New))
      continue;
    Index Context = M.Start - firstOfSide(M.Start);
    Sum.Self += Of[S]->self(Context);
    if (Form != BottomUp || !IsRepeated[M.Start])
      Sum.Total += Of[S]->total(Context);
  }
  if (Form == BottomUp && Nodes[At].Parent == None)
    Sum.Self = Sum.Total;
  return Sum;
}

Owner CallTree::ownerOf(Index At) const {
  if (Nodes[At].Parent == None)
    return {};
  return {context(membersOf(At).front().Start).Function,
          Form == BottomUp && !Nodes[At].Parent ? Owner::Whole : Owner::Path,
          Form == BottomUp || Nodes[At].IsCoarse};
}

bool CallTree::isRecursive(Index At) const {
  return Form == TopDown &&
         any_of(membersOf(At), [&](Member M) { return IsRepeated[M.Start]; });
}

void CallTree::forEachContext(Index At,
                              function_ref<void(Side, Index)> Visit) const {
  for (Member M : membersOf(At))
    Visit(M.Start < FirstNew ? Side::Old : Side::New,
          M.Start - firstOfSide(M.Start));
}

std::vector<Index> CallTree::pathTo(Index At) const {
  std::vector<Index> Path;
  for (; Nodes[At].Parent != None; At = Nodes[At].Parent)
    Path.push_back(At);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

} // namespace footfall::analysis
