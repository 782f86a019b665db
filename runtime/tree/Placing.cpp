// A recursive call folds back to an ancestor, unless some function first
// appears in between. The functions on the stack are then the same at both
// ends, which keeps every function's total exact.
//
// A context that the budget does not admit borrows from its function's pool,
// until its slot has counted enough calls to earn a node. Calls are counted in
// their callers' slots either way.
//
// In a crowd of fibers, each context has a pool of its own. Then the fibers
// need nodes only for the frames that they have at one time.

#include "tree/Placing.h"
#include "arena/SearchTree.h"
#include "tree/Budget.h"
#include "tree/Leases.h"

namespace footfall::rt {
namespace {

/// Recursion cannot fold back through a node that fibers share. So a path with
/// more of those goes on in coarse nodes.
constexpr uint32_t MostShared = 256;

/// What is known of the way down to a node.
struct Path {
  bool HasFunction = false, IsOnFiber = false;
  /// No node on it is coarse, and the next need not be.
  bool IsExact = true;
  /// The same for each fiber that one thread starts.
  uint64_t Hash = 0;
};

Path pathTo(const Node &Last) {
  Path Found;
  uint32_t NumShared = 0;
  for (const Node *N = &Last; N && Found.IsExact; N = parentOf(*N)) {
    Found.HasFunction |= N != &Last && N->Type == NodeKind::Function;
    Found.IsOnFiber |= (N->Flags & file::FiberEntry) != 0;
    NumShared += (N->Flags & file::Leased) != 0;
    Found.IsExact = !(N->Flags & file::Coarse) && NumShared < MostShared;
    Found.Hash = mixHash(mixHash(Found.Hash, N->ParentSlot - N->Parent),
                         uint64_t{N->Owner} << 32 | N->Index);
  }
  return Found;
}

/// Null if there is none. Otherwise it says whether the function is new on the
/// path. What lies above a leased node can change, so that does not count.
Node *findAncestor(const Node &Shape, Node &Parent, bool &IsFirst) {
  bool MayFold = true;
  for (Node *N = &Parent; N; N = leaseOf(*N) ? nullptr : parentOf(*N)) {
    if (isSameFunction(*N, Shape) && (N->Flags & WayIn) == Shape.Flags) {
      IsFirst = false;
      return MayFold ? N : nullptr;
    }
    MayFold &= !(N->Flags &
                 (file::FirstOnPath | file::FiberEntry | file::SignalEntry));
  }
  return nullptr;
}

bool hasEarnedNode(const Slot &S, const Node &Shape) {
  uint32_t Price = budget::priceOf(bytesIn(Shape));
  return S.Count >= Price && Price != UINT32_MAX;
}

Node *adopt(Slot &S, Node *Child) {
  if (Child)
    setChild(S, *Child);
  return Child;
}

Node *promote(Thread &T, Node Wanted, const Lease &Last, Slot &S) {
  budget::noteEarned(bytesIn(Wanted));
  if (nodeOf(Last).Flags & file::Coarse) {
    Wanted.Flags |= file::Promoted;
    if ((Wanted.Flags & file::ByShortcut) ||
        !(descriptorOf(Wanted).Flags & abi::Function::CountsEntries))
      Wanted.Self.Count = S.Count - 1;
  }
  return adopt(S, addNode(T, Wanted));
}

Node *placeFirstCall(Thread &T, const Node &Wanted, const Node &Parent, Slot &S,
                     const uint64_t *Frame) {
  if (Node *Next = continueChain(T, Wanted, Parent, S))
    return adopt(S, Next);
  auto IsAdmitted = [&] {
    return budget::admit(bytesIn(Wanted), !(Wanted.Flags & file::FirstOnPath));
  };
  if ((Parent.Flags & file::FiberEntry) && !parentOf(Parent)->Parent)
    budget::noteFiber();
  if (!budget::hasCrowdOfFibers() && IsAdmitted())
    return adopt(S, addNode(T, Wanted));
  Path Above = pathTo(Wanted);
  if (Above.IsExact && !Above.HasFunction)
    return adopt(S, addNode(T, Wanted));
  bool IsInCrowd =
      Above.IsExact && Above.IsOnFiber && budget::hasCrowdOfFibers();
  // No hash is one of the two special values.
  uint64_t Hash = Above.Hash | 2;
  if (Pool *Same = IsInCrowd ? findPool(T, Wanted, Hash, false) : nullptr)
    return lend(T, *Same, Wanted, S, Frame);

  if (!Above.IsExact || !IsAdmitted()) {
    Pool *Any = findPool(T, Wanted,
                         otherStackOf(Parent) ? Pool::AnyOnOtherStacks
                                              : Pool::AnyOnOwnStack,
                         /*Add=*/true);
    if (!Any || !Above.IsExact || !budget::grant(Any->Granted, bytesIn(Wanted)))
      return Any ? lend(T, *Any, Wanted, S, Frame) : nullptr;
  }
  if (!IsInCrowd)
    return adopt(S, addNode(T, Wanted));
  Pool *New = findPool(T, Wanted, Hash, /*Add=*/true);
  return New ? lend(T, *New, Wanted, S, Frame) : nullptr;
}

} // namespace

Node *nodeForCall(Thread &T, const Node &Shape, Node &Parent, Slot &S,
                  const uint64_t *Frame) {
  Node *Old = childIn(S);
  const Lease *Last = leaseIn(S);
  // Its module may have been unloaded, and be back at another address.
  if (Old)
    Old->Key = Shape.Key;
  if (Last && !hasEarnedNode(S, Shape))
    return lendAgain(T, *Last, S, Frame);
  if (Old && !Last)
    return Old;

  Node Wanted = placeAt(Shape, Parent, S);
  if (Last)
    Wanted.Flags = Old->Flags & WayIn;
  bool IsFirst = true;
  if (Node *Ancestor = findAncestor(Wanted, Parent, IsFirst)) {
    Ancestor->Key = Shape.Key;
    return adopt(S, Ancestor);
  }
  Wanted.Flags |= IsFirst ? file::FirstOnPath : 0;
  return Last ? promote(T, Wanted, *Last, S)
              : placeFirstCall(T, Wanted, Parent, S, Frame);
}

Node *renewLease(uint64_t Key, Slot &S, const uint64_t *Frame) {
  const Lease *Last = leaseIn(S);
  return Last && ThisThread && nodeOf(*Last).Key == Key &&
                 !hasEarnedNode(S, nodeOf(*Last))
             ? lendAgain(*ThisThread, *Last, S, Frame)
             : nullptr;
}

} // namespace footfall::rt
