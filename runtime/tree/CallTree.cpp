// The probes' slow paths, which decide where a new node hangs.
//
// A function that the cursor's call site names goes into that site's slot. Any
// other was entered by code without probes, and goes under an Entry node: a
// callback below the call that led to it, and a signal handler or a fiber below
// the thread's root. Each fiber stack has an Entry of its own, so two threads
// never count in one node, even when fibers move between them.

#include "tree/CallTree.h"
#include "arena/SearchTree.h"
#include "process/Process.h"
#include "rewritten/FrameTable.h"
#include "rewritten/Visits.h"
#include "timeline/Streams.h"
#include "tree/Budget.h"
#include "tree/EntryKind.h"
#include "tree/Leases.h"
#include "tree/MissCache.h"
#include "tree/Modules.h"
#include "tree/Placing.h"
#include "tree/TargetCache.h"
#include "tree/TargetTables.h"

using footfall::abi::NodeRestoresCursor;

namespace footfall::rt {

MissCache FootfallMissCache;

namespace {

Node *cached(const Slot *S, uint64_t Key) {
  Node *N =
      __atomic_load_n(&FootfallMissCache.entryFor(S, Key), __ATOMIC_RELAXED);
  return N && N->Key == Key && arena::at<Slot>(N->ParentSlot) == S ? N
                                                                   : nullptr;
}

Node *cachedAtCursor(uint64_t Key) {
  return cached(ThisThread ? cursorOrRoot(*ThisThread) : Cursor, Key);
}

void cache(const Slot *S, Node &N) {
  __atomic_store_n(&FootfallMissCache.entryFor(S, N.Key), &N, __ATOMIC_RELAXED);
}

void countEntry(Node &Entry, const abi::Function &F, const uint64_t *Return) {
  ++Entry.slots()->Count;
  if (F.Flags & abi::Function::HasTimeline)
    timeline::record(Entry.Flags ? abi::EventKind::Interruption
                                 : abi::EventKind::Callback,
                     Entry.slots(), addressOf(Return));
}

/// One entry into a function whose node the probe did not find.
class Arrival {
public:
  /// \p Return is null if the function's frame is not known.
  Arrival(Thread &T, const abi::Function &F, Ref Unit, const uint64_t *Return)
      : T(T), F(F), Return(Return), Shape{.Key = addressOf(&F),
                                          .Index = F.Index,
                                          .Owner = Unit,
                                          .NumSlots = F.NumSlots,
                                          .NumCounters = F.NumCounters,
                                          .Type = NodeKind::Function} {}

  /// Null when memory has run out.
  Node *resolve(Node &Caller, Slot &S, uint64_t Code) {
    Node *Old = childIn(S);
    if (!needsOwnEvents(Caller, S) && isCalledBy(Caller, S, Code) &&
        (!Old || isSameFunction(*Old, Shape)))
      return attach(Caller, S, /*Flags=*/0);
    // Only a process that shares its parent's cursor gets here with a private
    // function. Its caller has counted the call.
    if (!(F.Flags & abi::Function::Public))
      return coarseNode(Caller, 0);

    EntryKind Kind = classifyEntry(Caller, Return);
    Slot &From = Kind.AtRoot ? T.Root->Self : S;
    Node *Entry = entryAt(Kind.AtRoot ? *T.Root : Caller, From, Kind.Flags);
    if (!Entry)
      return nullptr;
    if (!Kind.Flags)
      cache(&From, *Entry);
    countEntry(*Entry, F, Return);
    return passThrough(*Entry);
  }

  /// Only a process that shares its parent's cursor finds another's slot. The
  /// caller has counted the call.
  Node *leaveShortcut(Node &Caller, Slot &S) {
    return (siteWord(Caller, S) & abi::SiteHashMask) ==
                   abi::shortcutHash(F.NameHash)
               ? attach(Caller, S, file::ByShortcut)
               : coarseNode(Caller, 0);
  }

  Node *passThrough(Node &Entry) {
    Slot &S = *Entry.slots();
    return attach(Entry, S,
                  childIn(S) || continuesTailChain(Entry) ? 0
                                                          : NodeRestoresCursor);
  }

  /// Null unless the tail call in \p S calls this function, which then has to
  /// put the cursor back in its caller's place.
  Node *takeOver(Slot &S, uint64_t Code) {
    Node *Caller = ownerOf(&S), *Old = childIn(S);
    if (!Caller || !isCalledBy(*Caller, S, Code) ||
        (Old && !isSameFunction(*Old, Shape)))
      return nullptr;
    Node *N = attach(*Caller, S, NodeRestoresCursor);
    return N && !(N->Flags & NodeRestoresCursor)
               ? coarseNode(*Caller, NodeRestoresCursor)
               : N;
  }

  /// The cursor is wherever the last callee left it, which is below the lost
  /// node, or below one with the same functions above it.
  Node *recover(Node *From, uint8_t Flags, bool FlagsAreKnown) {
    for (Node *N : Callers(From))
      if (isSameFunction(*N, Shape) &&
          (!FlagsAreKnown || (N->Flags & NodeRestoresCursor) == Flags)) {
        N->Key = keyFor(N->Flags);
        return N;
      }
    return coarseNode(*T.Root, Flags);
  }

private:
  uint64_t keyFor(uint8_t Flags) const {
    return Shape.Key + (Flags & file::ByShortcut ? abi::ShortcutKeyOffset : 0);
  }

  bool isCalledBy(const Node &Caller, const Slot &S, uint64_t Code) const {
    if (Caller.Type == NodeKind::Target) {
      if (Caller.Key != Code || !(F.Flags & abi::Function::Public))
        return false;
      // Relaxed: it only saves looking for a name.
      __atomic_store_n(&arena::at<image::Symbol>(Caller.Owner)->State,
                       image::Symbol::Instrumented, __ATOMIC_RELAXED);
      return true;
    }
    uint32_t Word = siteWord(Caller, S), Hash = Word & abi::SiteHashMask;
    return Word && (Hash == F.NameHash || Hash == F.AliasHash);
  }

  /// Whether it belongs in the timeline, and this caller would leave it out.
  bool needsOwnEvents(const Node &Caller, const Slot &S) const {
    if (!(F.Flags & abi::Function::HasTimeline) ||
        !(F.Flags & abi::Function::Public))
      return false;
    const Node &Site =
        Caller.Type == NodeKind::Target ? *parentOf(Caller) : Caller;
    return Site.Type != NodeKind::Function ||
           !(descriptorOf(Site).Flags & abi::Function::HasTimeline) ||
           abi::isTrivialSite(siteWord(Caller, S));
  }

  /// Code with and without probes may tail-call each other without end. Once
  /// such a chain comes round again, it must stay a chain of jumps.
  bool continuesTailChain(const Node &Entry) const {
    Node &Caller = *parentOf(Entry);
    const Slot &S = *arena::at<Slot>(Entry.ParentSlot);
    if (!isTailCall(Caller, S) || (F.Flags & abi::Function::Rewritten))
      return false;
    for (const Node *N = &Caller; N; N = parentOf(*N))
      if (isSameFunction(*N, Shape) ||
          (N->Flags & (file::Coarse | file::Leased)))
        return true;
    return false;
  }

  Node *entryAt(Node &Parent, const Slot &S, uint8_t Kind) {
    Node Wanted =
        placeAt({.Key = Kind == file::FiberEntry ? addressOf(Return) / PageSize
                                                 : Shape.Key,
                 .Index = Shape.Index,
                 .Owner = Shape.Owner,
                 .NumSlots = 1,
                 .Type = NodeKind::Entry,
                 .Flags = Kind},
                Parent, S);
    return findChild(Parent, Wanted, [&] { return addNode(T, Wanted); });
  }

  Node *attach(Node &Parent, Slot &S, uint8_t Flags) {
    Node Wanted = Shape;
    Wanted.Key = keyFor(Flags);
    Wanted.Flags = Flags;
    return nodeForCall(T, Wanted, Parent, S, Return);
  }

  static Node *outermostFunction(Node &From) {
    Node *Outermost = nullptr;
    for (Node *N : Callers(&From))
      if (N->Type == NodeKind::Function)
        Outermost = N;
    return Outermost;
  }

  /// For a function whose caller is not known.
  Node *coarseNode(Node &Below, uint8_t Flags) {
    Node *Outermost = outermostFunction(Below);
    Node &Parent = Outermost ? *Outermost : Below;
    Node Wanted = placeAt(Shape, Parent, Parent.Self);
    Wanted.Flags = Flags | file::Coarse | file::FirstOnPath;
    return findChild(Parent, Wanted, [&] { return addNode(T, Wanted); });
  }

  Thread &T;
  const abi::Function &F;
  const uint64_t *Return;
  const Node Shape;
};

Node *scratchFor(const abi::Function &F) {
  bool IsRewritten = F.Flags & abi::Function::Rewritten;
  return scratchNode(F.NumSlots, IsRewritten ? NodeRestoresCursor : 0);
}

/// \p Find takes an Arrival and the thread. Null when memory has run out.
template <typename Finder>
Node *arrive(const abi::Function &F, const uint64_t *Return, Finder Find) {
  Bookkeeping Busy;
  reserveScratch(abi::Unit::of(F));
  Thread *T = currentThread(addressOf(&F));
  Ref Unit = T ? recordOf(abi::Unit::of(F)) : 0;
  return Unit ? Find(Arrival(*T, F, Unit, Return), *T) : nullptr;
}

/// \p Find takes an Arrival, and the cursor's node and slot.
template <typename Finder>
[[gnu::noinline]] Node *enterSlowly(const abi::Function &F,
                                    const uint64_t *Return, Finder Find) {
  Node *N = arrive(F, Return, [&](Arrival Here, Thread &T) {
    const Slot *S = cursorOrRoot(T);
    if (!arena::contains(addressOf(S)))
      return static_cast<Node *>(nullptr);
    if (Node *Caller = ownerOf(S))
      return Find(Here, *Caller, const_cast<Slot &>(*S));
    arena::noteLoss(file::DroppedCalls);
    return Find(Here, *T.Root, T.Root->Self);
  });
  return N ? N : scratchFor(F);
}

} // namespace

Thread *currentThread(uint64_t Function) {
  checkForFork();
  return ThisThread ? ThisThread : attachThread(Function);
}

/// The commonest case of footfallEnter and footfallArrive: code without probes
/// calls back, as it has before. It makes no call, so it saves few registers.
extern "C" [[clang::preserve_most]] Node *footfallCallBack(uint64_t Key,
                                                           uint64_t Frame) {
  Node *Entry = cachedAtCursor(Key);
  if (!Entry)
    return nullptr;
  Slot &Way = *Entry->slots();
  Node *N = pointerTo<Node>(addressOf(&Way) + Way.Child - abi::NodeKeyOffset);
  uint32_t Flags = pointerTo<abi::Function>(Key)->Flags;
  if (N->Key != Key || (Flags & abi::Function::HasTimeline))
    return nullptr;
  Visit *V = findVisit(Frame);
  if (V && V->Tail)
    return nullptr;
  if ((Flags & abi::Function::Rewritten) && (N->Flags & NodeRestoresCursor)) {
    uint64_t *Word = wordIn(*Words.Frames, Frame);
    if (!V || !Word)
      return nullptr;
    V->begin();
    *Word = addressOf(N);
  }
  ++Way.Count;
  return N;
}

extern "C" Node *footfallEnter(const abi::Function *F, const uint64_t *Return,
                               uint64_t Code) {
  Bookkeeping Busy;
  if (Node *Lent =
          renewLease(addressOf(F), const_cast<Slot &>(*Cursor), Return))
    return Lent;
  if (Visit *V = findVisit(addressOf(Return)); V && V->Tail) {
    Slot &Tail = *V->Tail;
    V->Tail = nullptr;
    if (Node *N = arrive(*F, Return, [&](Arrival Here, Thread &) {
          return Here.takeOver(Tail, Code);
        })) {
      if (F->Flags & abi::Function::HasTimeline)
        timeline::record(abi::EventKind::Callback, &Tail, addressOf(Return));
      return N;
    }
  }
  Node *Entry = cachedAtCursor(addressOf(F));
  if (!Entry && ThisThread && isLost(Cursor))
    Entry = cached(&ThisThread->Root->Self, addressOf(F));
  if (!Entry)
    return enterSlowly(*F, Return,
                       [Code](Arrival &Here, Node &Caller, Slot &At) {
                         return Here.resolve(Caller, At, Code);
                       });
  countEntry(*Entry, *F, Return);
  Slot &Way = *Entry->slots();
  Node *N = leaseIn(Way) ? renewLease(addressOf(F), Way, Return) : childIn(Way);
  N = N ? N : arrive(*F, Return, [&](Arrival Here, Thread &) {
    return Here.passThrough(*Entry);
  });
  return N ? N : scratchFor(*F);
}

Node *enterByShortcut(const abi::Function &F, const uint64_t *Return) {
  Node *Lent = renewLease(addressOf(&F) + abi::ShortcutKeyOffset,
                          const_cast<Slot &>(*Cursor), Return);
  return Lent ? Lent
              : enterSlowly(F, Return,
                            [](Arrival &Here, Node &Caller, Slot &At) {
                              return Here.leaveShortcut(Caller, At);
                            });
}

Node *findLostNode(const abi::Function &F, uint8_t Flags, bool FlagsAreKnown) {
  Node *N = arrive(F, nullptr, [&](Arrival Here, Thread &) {
    const Slot *S = Cursor;
    return Here.recover(arena::contains(addressOf(S)) ? ownerOf(S) : nullptr,
                        Flags, FlagsAreKnown);
  });
  return N ? N : scratchFor(F);
}

Node *findTarget(const Slot &S, uint64_t Address) {
  if (Node *Cached = findCachedTarget(S, Address))
    return Cached;
  Bookkeeping Busy;
  Thread *T = currentThread(Address);
  Node *Owner = T && arena::contains(addressOf(&S)) ? ownerOf(&S) : nullptr;
  image::Symbol *Callee = Owner ? symbolAt(Address) : nullptr;
  if (!Callee)
    return nullptr;
  Node &Caller = *Owner;
  Node Wanted = placeAt({.Key = Address,
                         .Owner = arena::refOf(Callee),
                         .NumSlots = 1,
                         .Type = NodeKind::Target},
                        Caller, S);
  bool IsNew = false;
  Node *Target = findChild(Caller, Wanted, [&] {
    IsNew = true;
    if (!(Caller.Flags & file::Leased))
      budget::noteJoint(bytesIn(Wanted));
    return addNode(*T, Wanted);
  });
  // Most targets are never missed again.
  if (Target && !IsNew)
    cacheTarget(S, *Target);
  return Target;
}

Node *findMeasure(Thread &T, Ref Metric, uint16_t NumCounters) {
  const Slot *S = callInProgress(T);
  Node *Parent = arena::contains(addressOf(S)) ? ownerOf(S) : nullptr;
  if (!Parent)
    return nullptr;
  // Each thread has its own. A scheduler without probes can leave one thread's
  // cursor in a fiber that goes on in another.
  Node Wanted = placeAt({.Key = NoKey,
                         .Index = arena::refOf(&T),
                         .Owner = Metric,
                         .NumCounters = NumCounters,
                         .Type = NodeKind::Measure},
                        *Parent, *S);
  return findChild(*Parent, Wanted, [&] { return addNode(T, Wanted); });
}

extern "C" Node *footfallDispatch(Slot *S, uint64_t Address) {
  Bookkeeping Busy;
  // No code is up there. The call is about to fault.
  Node *Target = findTarget(*S, smaller(Address, NoKey - 1));
  if (!Target)
    return scratchNode(1);
  Bookkeeping::resume();
  addToTable(*S, *Target);
  return Target;
}

} // namespace footfall::rt
