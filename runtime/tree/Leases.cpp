// No probe says when a function returns, or is unwound. So a lease is over once
// its frame is seen to have gone: it lies below a new frame on the same stack,
// or its return address has been overwritten, or the lease above it is over. A
// frame that is wrongly taken to be there only costs another node.
//
// An interpreter may make nothing but tail calls. The lease for the rest of a
// long chain has a node for every function, and their slots lead straight to
// each other. Its path leaves out the functions that have jumped away.

#include "tree/Leases.h"
#include "arena/SearchTree.h"
#include "tree/Budget.h"
#include "tree/MissCache.h"

namespace footfall::rt {
namespace {

/// Of a pool's leases, before it gets another.
constexpr int MostTries = 4;
/// Deeper recursion is folded, where that leaves the same functions on the
/// stack.
constexpr int MostLevels = 8;
/// A longer chain of tail calls goes on under one lease. It takes no stack, so
/// nothing else would limit it.
constexpr int LongestChain = 6;
/// Of a walk up the stack. One that is cut short takes the safe answer.
constexpr int MostSteps = 256;
/// A thread takes this many the long way, and then gets a log.
constexpr uint32_t FewLeases = 256;

struct Position {
  /// The nearest on the same stack. Either may be null.
  Lease *Above;
  const Node *Stack;
};

Position positionOf(const Node *N) {
  for (; N; N = parentOf(*N)) {
    if (N->Flags & (file::SignalEntry | file::FiberEntry))
      return {nullptr, N};
    if (Lease *L = leaseOf(*N))
      return {L, arena::at<Node>(L->Stack)};
  }
  return {};
}

Node *callerOf(const Node &N) {
  const Lease *L = leaseOf(N);
  return L ? ownerOf(arena::at<Slot>(L->Entered.Slot)) : parentOf(N);
}

Lease *leaseAbove(const Lease &L) {
  return positionOf(ownerOf(arena::at<Slot>(L.Entered.Slot))).Above;
}

/// Returns the way that is to replace \p Old.
Way logChange(Way Old, const Slot &S) {
  uint32_t Stamp = Words.NumLeases++;
  if (Words.Log)
    Words.Log[Stamp % LengthOfLog] = Old;
  return {arena::refOf(&S), Stamp};
}

Node *addLeased(Thread &T, const Lease &L, Node Shape, bool IsCoarse) {
  Shape.Flags = (Shape.Flags & WayIn) | file::Leased;
  Shape.Links[0] = arena::refOf(&L);
  arena::noteFeature(file::SharedNodes);
  if (IsCoarse) {
    arena::noteLoss(file::CoarseContexts);
    Shape.Flags |= file::Coarse;
    Shape.Parent = Shape.ParentSlot = arena::refOf(T.Root);
  }
  return addNode(T, Shape);
}

/// A chain's node for one function.
Node *memberOf(Thread &T, const Lease &Chain, const Node &Shape) {
  Pool *Place = findPool(T, Shape, arena::refOf(&Chain), /*Add=*/true);
  if (Place && !Place->Hand)
    Place->Hand = arena::refOf(addLeased(T, Chain, Shape, /*IsCoarse=*/true));
  Node *Member = Place ? arena::at<Node>(Place->Hand) : nullptr;
  if (Member)
    Member->Key = Shape.Key;
  return Member;
}

/// A call that needs a node.
class Borrower {
public:
  Borrower(Thread &T, Pool &From, Slot &S, const uint64_t *Frame)
      : T(T), From(From), S(S), Frame(addressOf(Frame)),
        IsOnOwnPool(From.Path == Pool::AnyOnOwnStack) {}

  Node *borrow(const Node &Shape) {
    Lease *Last = leaseIn(S), *Any = arena::at<Lease>(From.Hand);
    Last = Last && Last->Pool == arena::refOf(&From) ? Last : nullptr;
    // One that this very frame has may be a link in a chain of tail calls.
    bool IsInFrame = Last && Last->Frame == Frame;
    Lease *L = Last && !IsInFrame && tryToTake(*Last) ? Last : nullptr;
    if (!L && Any && From.isCoarse() && isInLongChain()) {
      // The slot has to say which function it calls.
      link(Last ? *Last : *Any, Shape);
      return joinChain(Shape);
    }
    if (!L)
      L = IsInFrame && tryToTake(*Last) ? Last : findOther(Last);
    if (!L)
      L = addLease(&Shape);
    if (!L)
      return nullptr;
    link(*L, Shape);
    return &nodeOf(*L);
  }

private:
  /// Takes a free one, or else folds.
  Lease *findOther(const Lease *Tried) {
    Lease *First = arena::at<Lease>(From.Hand), *L = First;
    for (int Left = MostTries; L && Left; --Left) {
      if (L != Tried && tryToTake(*L))
        return L;
      From.Hand = L->Next;
      L = L->Next == arena::refOf(First) ? nullptr : nextOf(L);
    }
    return First && IsOnOwnPool ? findFold() : nullptr;
  }

  bool isInLongChain() const {
    int Length = 0;
    return anyTailCaller(
        [&](const Lease &) { return ++Length == LongestChain; });
  }

  Node *joinChain(const Node &Shape) {
    Pool *Chains = findPool(T, Node{}, From.Path, /*Add=*/true);
    if (!Chains)
      return nullptr;
    Borrower Rest(T, *Chains, S, pointerTo<uint64_t>(Frame));
    Lease *L = Rest.findOther(nullptr);
    L = L ? L : Rest.addLease(nullptr);
    return L ? memberOf(T, *L, Shape) : nullptr;
  }

  const Position &here() {
    if (!KnowsPosition)
      Here = positionOf(ownerOf(&S));
    KnowsPosition = true;
    return Here;
  }

  bool isAboveThisCall(const Lease &L) {
    const Lease *Each = here().Above;
    for (int Left = MostSteps; Left && Each && Each != &L;
         Each = leaseAbove(*Each), --Left)
      if (Each->Frame > L.Frame)
        return false;
    return Each;
  }

  /// Among the leases of those that led here by tail calls, innermost first.
  template <typename Predicate> bool anyTailCaller(Predicate Matches) const {
    for (const Node *N : Callers(ownerOf(&S)))
      if (Lease *L = leaseOf(*N); L && (L->Frame != Frame || Matches(*L)))
        return L->Frame == Frame;
    return false;
  }

  /// For a lease that was taken on this call's stack.
  bool isHeldHere(const Lease &L) {
    if (L.Frame < Frame)
      return false;
    // A tail call has its caller's frame, and leaves that on the path.
    if (L.Frame == Frame)
      return L.Return == *pointerTo<uint32_t>(Frame) &&
             L.Entered.Slot != arena::refOf(&S) &&
             anyTailCaller([&](const Lease &Each) { return &Each == &L; });
    return IsOnOwnPool && isOnOwnStack(Frame) && isOnOwnStack(L.Frame)
               ? L.Return == *pointerTo<uint32_t>(L.Frame)
               : isAboveThisCall(L);
  }

  /// That stack may be running on another thread, or be unmapped.
  bool isHeldElsewhere(const Lease &L) const {
    // This call has the node that the slot is in.
    if (L.Entered.Slot == arena::refOf(&S))
      return false;
    const Lease *Each = &L;
    for (int Left = MostSteps; Left && Each; --Left) {
      const Lease *Above = arena::at<Lease>(Each->Above);
      // One system call serves a chain of tail calls.
      bool IsLastInFrame = !Above || Above->Frame != Each->Frame;
      if ((Above && Above->Entered.Stamp != Each->AboveStamp) ||
          (IsLastInFrame && isKnownToDiffer(Each->Frame, Each->Return)))
        return false;
      Each = Above;
    }
    return true;
  }

  bool tryToTake(Lease &L) {
    Way Old = L.Entered;
    if (IsOnOwnPool || L.Stack == arena::refOf(here().Stack)
            ? isHeldHere(L)
            : isHeldElsewhere(L))
      return false;
    return take(L, Old);
  }

  /// False if a signal handler has been quicker.
  bool take(Lease &L, Way Old) {
    Way New = logChange(Old, S);
    // Release: the keeper that finds the stamp finds the log's entry.
    if (!__atomic_compare_exchange(&L.Entered, &Old, &New, false,
                                   __ATOMIC_RELEASE, __ATOMIC_RELAXED))
      return false;
    L.Frame = Frame;
    L.Return = *pointerTo<uint32_t>(Frame);
    if (!IsOnOwnPool) {
      L.Stack = arena::refOf(here().Stack);
      L.Above = arena::refOf(here().Above);
      L.AboveStamp = L.Above ? here().Above->Entered.Stamp : 0;
    }
    return true;
  }

  void link(Lease &L, const Node &Shape) {
    // Its module may have been unloaded, and be back at another address.
    nodeOf(L).Key = Shape.Key;
    L.Price = IsOnOwnPool && !(From.Flags & abi::NodeRestoresCursor) && T.Log
                  ? budget::priceOf(bytesIn(Shape))
                  : 0;
    // Release: the keeper may follow it.
    __atomic_store_n(&S.Child, addressOf(&L.Key) - addressOf(&S),
                     __ATOMIC_RELEASE);
  }

  /// The function's innermost lease on this stack, if it has many there, and
  /// each function below that one is above it too.
  Lease *findFold() {
    Lease *Innermost = nullptr, *Each = here().Above;
    for (int Left = MostSteps, Levels = 0; Levels != MostLevels;
         Each = leaseAbove(*Each)) {
      if (!Each || !Left--)
        return nullptr;
      if (Each->Pool == arena::refOf(&From) && !Levels++)
        Innermost = Each;
    }
    if (!Innermost->Node)
      return Innermost;
    Node *Top = &nodeOf(*Innermost);
    for (const Node *N : Callers(ownerOf(&S))) {
      if (N == Top)
        return Innermost;
      if (N->Type == NodeKind::Function && !isOnPath(*N, Top))
        break;
    }
    return nullptr;
  }

  static bool isOnPath(const Node &Wanted, Node *Last) {
    for (const Node *N : Callers(Last))
      if (isSameFunction(*N, Wanted))
        return true;
    return false;
  }

  /// \p Shape is null for a chain's.
  Lease *addLease(const Node *Shape) {
    auto *L = static_cast<Lease *>(arena::allocate(T.Memory, sizeof(Lease)));
    Node *N = L && Shape ? addLeased(T, *L, *Shape, From.isCoarse()) : nullptr;
    if (!L || (Shape && !N))
      return nullptr;
    L->Node = arena::refOf(N);
    L->Key = image::Lease::Mark;
    L->Pool = arena::refOf(&From);
    Lease *Before = arena::at<Lease>(From.Hand);
    L->Next = Before ? Before->Next : arena::refOf(L);
    take(*L, {});
    (Before ? Before->Next : From.Hand) = arena::refOf(L);
    return L;
  }

  Thread &T;
  Pool &From;
  Slot &S;
  const uint64_t Frame;
  const bool IsOnOwnPool;
  bool KnowsPosition = false;
  Position Here{};
};

} // namespace

/// The commonest case of lend, which is most of a large program's cost.
/// The cursor's slot leads to \p L.
extern "C" [[clang::preserve_most]] Node *
footfallRenew(uint64_t Key, const uint32_t *Frame, Lease *L) {
  const Slot &S = *Words.Cursor;
  if (S.Count >= L->Price || nodeOf(*L).Key != Key)
    return nullptr;
  if (uint64_t Top = Words.Stack.Top; L->Frame >= addressOf(Frame)) {
    if (Top - addressOf(Frame) >= Words.Stack.KnownDepth || L->Frame >= Top)
      return nullptr;
    if (*pointerTo<uint32_t>(L->Frame) == L->Return &&
        (L->Frame != addressOf(Frame) || L->Entered.Slot != arena::refOf(&S)))
      return nullptr;
  }
  Way New = logChange(L->Entered, S);
  // Release: the keeper that finds the stamp finds the log's entry.
  __atomic_store(&L->Entered, &New, __ATOMIC_RELEASE);
  L->Frame = addressOf(Frame);
  L->Return = *Frame;
  return &nodeOf(*L);
}

void Callers::operator++() {
  // Brent's test for a cycle.
  if (++NumSteps; (NumSteps & (NumSteps - 1)) == 0)
    Marked = At;
  At = callerOf(*At);
  At = At == Marked ? nullptr : At;
}

const Node *otherStackOf(const Node &N) { return positionOf(&N).Stack; }

Pool *findPool(Thread &T, const Node &Shape, uint64_t Path, bool Add) {
  uint8_t Flags = Shape.Flags & WayIn;
  auto Matches = [&](const Pool &P) {
    return P.Path == Path && P.Unit == Shape.Owner && P.Index == Shape.Index &&
           P.Flags == Flags && P.Thread == arena::refOf(&T);
  };
  uint64_t Hash = mixHash(uint64_t{Shape.Owner} << 32 | Shape.Index, Path);
  Ref &Cached =
      FootfallMissCache.poolFor(mixHash(Hash, arena::refOf(&T) + Flags));
  if (auto *Last = arena::at<Pool>(__atomic_load_n(&Cached, __ATOMIC_RELAXED));
      Last && Matches(*Last))
    return Last;
  Pool *Found = findOrAdd<Pool>(T.Pools, Hash, Matches, [&]() -> Pool * {
    auto *P = static_cast<Pool *>(Add ? arena::allocate(T.Memory, sizeof(Pool))
                                      : nullptr);
    if (P)
      *P = {.Path = Path,
            .Unit = Shape.Owner,
            .Index = Shape.Index,
            .Thread = arena::refOf(&T),
            .Flags = Flags};
    return P;
  });
  if (Found)
    __atomic_store_n(&Cached, arena::refOf(Found), __ATOMIC_RELAXED);
  return Found;
}

Node *continueChain(Thread &T, const Node &Shape, const Node &Parent,
                    const Slot &S) {
  const Lease *L =
      leaseOf(Parent.Type == NodeKind::Target ? *parentOf(Parent) : Parent);
  return L && !L->Node && isTailCall(Parent, S) ? memberOf(T, *L, Shape)
                                                : nullptr;
}

Node *lend(Thread &T, Pool &From, const Node &Shape, Slot &S,
           const uint64_t *Frame) {
  if (!T.Log && ++T.NumLent == FewLeases) {
    Words.Log = static_cast<Way *>(
        arena::allocate(T.Memory, LengthOfLog * sizeof(Way)));
    T.Log = arena::refOf(Words.Log);
  }
  return Borrower(T, From, S, Frame).borrow(Shape);
}

Node *lendAgain(Thread &T, const Lease &Last, Slot &S, const uint64_t *Frame) {
  Bookkeeping Busy;
  const Node &Like = nodeOf(Last);
  Node Shape{.Key = Like.Key,
             .Index = Like.Index,
             .Owner = Like.Owner,
             .Parent = Like.Parent,
             .ParentSlot = Like.ParentSlot,
             .NumSlots = Like.NumSlots,
             .NumCounters = Like.NumCounters,
             .Type = Like.Type,
             .Flags = Like.Flags};
  Pool *From = arena::at<Pool>(Last.Pool);
  // A fiber has come from another thread.
  if (From->Thread != arena::refOf(&T))
    From = findPool(T, Shape, From->Path, /*Add=*/true);
  return From ? lend(T, *From, Shape, S, Frame) : nullptr;
}

} // namespace footfall::rt
