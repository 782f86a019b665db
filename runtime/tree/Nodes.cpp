// The life of a node, apart from the choice of where it hangs.

#include "tree/Nodes.h"
#include "keeper/Keeper.h"

namespace footfall::rt {

namespace {

/// What an unused slot leads to. Zeroes would match a call of a null pointer.
const Node NoChild = {.Key = NoKey};

/// What a node's own slot points at. It tells that slot from the others.
const Node StartOfNode = {.Key = NoKey};

/// Room for one node of each kind, with this many slots and as many counters.
struct Scratch {
  uint64_t Capacity;

  static constexpr uint64_t sizeOfOne(uint64_t Capacity) {
    return Capacity * (sizeof(uint64_t) + sizeof(Slot)) + sizeof(Node);
  }
  Node &node(bool Second) {
    return *pointerTo<Node>(addressOf(this + 1) + Second * sizeOfOne(Capacity) +
                            Capacity * sizeof(uint64_t));
  }
};

constexpr uint64_t FirstCapacity = 256;
struct {
  Scratch Header;
  char Room[2 * Scratch::sizeOfOne(FirstCapacity)];
} FirstScratch = {{FirstCapacity}};
/// Acquire and release, for its capacity. Old ones may still be in use.
/// It starts as null, since a resolver may run before any relocation.
Scratch *LargestScratch;

Scratch &orFirst(Scratch *Mapped) {
  return Mapped ? *Mapped : FirstScratch.Header;
}

uint64_t distance(uint64_t FromSlot, const Node &To) {
  return addressOf(&To.Key) - FromSlot;
}

bool isBlank(const Slot *S) {
  return addressOf(S) - addressOf(arena::base()) < arena::inherited() &&
         !__atomic_load_n(&S->Child, __ATOMIC_ACQUIRE);
}

/// \p Home is the address at which probes will find it.
void emptySlots(Node &N, uint64_t Home, uint64_t NumSlots) {
  // Release: a slot that is not zero says that all before it is there.
  __atomic_store_n(&N.Self.Child, distance(Home, StartOfNode),
                   __ATOMIC_RELEASE);
  for (uint32_t I = 0; I != NumSlots; ++I)
    __atomic_store_n(&N.slots()[I].Child,
                     distance(Home + abi::slotOffset(I), NoChild),
                     __ATOMIC_RELEASE);
}

} // namespace

const Slot Nowhere = {};

Node *makeNode(Allocator &From, const Node &Shape) {
  uint64_t Size = sizeof(Node) + Shape.NumSlots * sizeof(Slot);
  auto *N = static_cast<Node *>(arena::allocate(From, Size, Shape.NumCounters));
  if (!N)
    return nullptr;
  *N = Shape;
  emptySlots(*N, addressOf(N), N->NumSlots);
  arena::publish(N, image::Kind::Node, N->NumCounters);
  return N;
}

Node *scratchNode(uint32_t NumSlots, uint8_t Flags) {
  arena::noteLoss(file::DroppedCalls);
  Scratch &Memory = orFirst(__atomic_load_n(&LargestScratch, __ATOMIC_ACQUIRE));
  Node &N = Memory.node(Flags != 0);
  emptySlots(N, addressOf(&N), smaller<uint64_t>(NumSlots, Memory.Capacity));
  N.Flags = Flags;
  return &N;
}

void reserveScratch(const abi::Unit &Unit) {
  Scratch *Old = __atomic_load_n(&LargestScratch, __ATOMIC_ACQUIRE);
  if (Unit.MostFigures <= orFirst(Old).Capacity)
    return;
  uint64_t Capacity =
      larger<uint64_t>(Unit.MostFigures, 2 * orFirst(Old).Capacity);
  auto *New = reinterpret_cast<Scratch *>(
      mapMemory(sizeof(Scratch) + 2 * Scratch::sizeOfOne(Capacity)));
  if (!New)
    return;
  New->Capacity = Capacity;
  while (orFirst(Old).Capacity < Capacity &&
         !__atomic_compare_exchange_n(&LargestScratch, &Old, New, true,
                                      __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {
  }
}

bool isLost(const Slot *S) {
  return isBlank(S) && keeper::role() == keeper::Role::Alone;
}

Node *ownerOf(const Slot *S) {
  if (isLost(S) ||
      (isBlank(S) && !keeper::ask(Job::InheritNode, arena::refOf(S))))
    return nullptr;
  for (; addressOf(S) > addressOf(arena::base()); --S)
    if (startsNode(*S, arena::refOf(S)))
      return pointerTo<Node>(addressOf(S));
  return nullptr;
}

bool startsNode(const Slot &S, Ref Home) {
  return __atomic_load_n(&S.Child, __ATOMIC_RELAXED) ==
         distance(addressOf(arena::base()) + Home, StartOfNode);
}

bool hasCounted(const Node &N) {
  for (uint32_t I = 0; I != N.numFigures(); ++I)
    // Relaxed: the thread that owns the node may be counting.
    if (__atomic_load_n(&N.figure(I), __ATOMIC_RELAXED))
      return true;
  return false;
}

Node *childIn(const Slot &S) {
  return arena::at<Node>(arena::view().childIn(S));
}

void setChild(Slot &S, const Node &Child) {
  // Release: the keeper may follow it.
  __atomic_store_n(&S.Child, distance(addressOf(&S), Child), __ATOMIC_RELEASE);
}

const abi::Function &descriptorOf(const Node &N) {
  return arena::at<image::Unit>(N.Owner)->copy().functions()[N.Index];
}

uint32_t siteWord(const Node &Owner, const Slot &S) {
  if (Owner.Type != NodeKind::Function || &S < Owner.slots() ||
      &S >= Owner.slots() + Owner.NumSlots)
    return 0;
  const abi::Function &F = descriptorOf(Owner);
  return abi::Unit::of(F).sites()[F.FirstSite + (&S - Owner.slots())];
}

void forgetKeys(uint64_t Begin, uint64_t End) {
  arena::view().forEach<Node>(image::Kind::Node, [&](Ref R, const Node &N) {
    // Relaxed: the loader orders this before any call into the new module.
    if (!(N.Flags & file::FiberEntry) && N.Key >= Begin && N.Key < End)
      __atomic_store_n(&arena::at<Node>(R)->Key, NoKey, __ATOMIC_RELAXED);
  });
}

void fillBlank(Node &To, Ref Home, const Node &Shape) {
  Node Blank = Shape;
  Blank.Links[0] = Blank.Links[1] = Blank.Children = Blank.Baseline = 0;
  Blank.Flags &= ~(file::Leased | file::Promoted);
  // It has been given its caller; see inherit::noteStack.
  if ((Shape.Flags & file::Leased) && Shape.ParentSlot != Shape.Parent)
    Blank.Flags = (Blank.Flags & ~file::Coarse) | file::FirstOnPath;
  __builtin_memcpy(&To.Key, &Blank.Key, sizeof(Node) - sizeof(Slot));
  emptySlots(To, addressOf(arena::base()) + Home, Shape.NumSlots);
}

} // namespace footfall::rt
