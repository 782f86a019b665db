// One pass from the leaves sizes each subtree, and one from the roots deals out
// positions. Neither recurses, so a tree may be any depth.

#include "profile/Preorder.h"

namespace footfall::profile {

void putInPreorder(Profile &P, ValueTable Own) {
  std::vector<Context> &Contexts = P.Contexts;
  Own.grow(Contexts.size());
  std::vector<bool> IsUsed(Contexts.size());
  P.forEachContextReference([&](Index Context) { IsUsed[Context] = true; });

  std::vector<Index> Sizes(Contexts.size());
  for (size_t I = Contexts.size(); I-- != 0;) {
    const Context &C = Contexts[I];
    const Thread &Owner = P.Threads[C.Thread];
    if (!Sizes[I] && !IsUsed[I] && llvm::none_of(Own.row(I), std::identity()) &&
        (C.Parent != None || !(Owner.OutsideNs || Owner.ExcludedNs)))
      continue;
    ++Sizes[I];
    if (C.Parent != None)
      Sizes[C.Parent] += Sizes[I];
  }

  // Until a context's children are placed, its End is where the next one goes.
  std::vector<Index> Positions(Contexts.size(), None);
  Index NumKept = 0;
  for (size_t I = 0; I != Contexts.size(); ++I) {
    Context &C = Contexts[I];
    if (!Sizes[I])
      continue;
    Index &Next = C.Parent == None ? NumKept : Contexts[C.Parent].End;
    Positions[I] = Next;
    Next += Sizes[I];
    C.End = Positions[I] + 1;
    C.Parent = C.Parent == None ? None : Positions[C.Parent];
  }
  P.forEachContextReference(
      [&](Index &Context) { Context = Positions[Context]; });

  // One at a time, since the two are most of a large profile's memory.
  std::vector<Index> Order(NumKept);
  for (auto [I, Position] : llvm::enumerate(Positions))
    if (Position != None)
      Order[Position] = I;
  std::vector<Context> Sorted;
  Sorted.reserve(NumKept);
  for (Index I : Order)
    Sorted.push_back(Contexts[I]);
  Contexts = std::move(Sorted);
  P.Sums = RunningSums(Own, Order);
}

} // namespace footfall::profile
