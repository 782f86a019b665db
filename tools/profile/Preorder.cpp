// One pass from the leaves sizes each subtree, and one from the roots deals out
// positions. Neither recurses, so a tree may be any depth.

#include "profile/Preorder.h"

namespace footfall::profile {

void putInPreorder(Profile &P) {
  std::vector<Context> &Contexts = P.Contexts;
  std::vector<bool> IsUsed(Contexts.size());
  for (const Call &C : P.Calls)
    IsUsed[C.From] = IsUsed[C.To] = true;
  for (const Flow &F : P.Flows)
    IsUsed[F.Context] = true;

  std::vector<Index> Sizes(Contexts.size());
  for (size_t I = Contexts.size(); I-- != 0;) {
    Context &C = Contexts[I];
    const Thread &Owner = P.Threads[C.Thread];
    if (!Sizes[I] && !IsUsed[I] && !C.Calls && !C.Self.Samples &&
        !C.Self.timeNs() && !C.Self.RawCycles &&
        (C.Parent != None || !(Owner.OutsideNs || Owner.ExcludedNs)))
      continue;
    ++Sizes[I];
    C.Total += C.Self;
    if (C.Parent != None) {
      Sizes[C.Parent] += Sizes[I];
      Contexts[C.Parent].Total += C.Total;
    }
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
  for (Call &C : P.Calls) {
    C.From = Positions[C.From];
    C.To = Positions[C.To];
  }
  for (Flow &F : P.Flows)
    F.Context = Positions[F.Context];

  // In place, since contexts are most of a large profile's memory.
  for (size_t I = 0; I != Contexts.size(); ++I)
    while (Positions[I] != None && Positions[I] != I) {
      std::swap(Contexts[I], Contexts[Positions[I]]);
      std::swap(Positions[I], Positions[Positions[I]]);
    }
  Contexts.resize(NumKept);
}

} // namespace footfall::profile
