// The life of a node, apart from the choice of where it hangs.

#include "Nodes.h"

namespace footfall::rt {

namespace {

/// What an unused slot leads to. Zeroes would match a call of a null pointer.
const Node NoChild = {.Key = NoKey};

/// What a node's own slot points at. It tells that slot from the others.
const Node StartOfNode = {.Key = NoKey};

/// Relaxed: the budget need not be exact.
uint64_t NodeBytes;
/// The size of the largest node's record.
uint64_t LargestNode;

/// Big enough for any function. Untouched, it costs nothing.
struct {
  uint64_t Counters[abi::MaxCounters + 1];
  Node Header;
  Slot Slots[abi::MaxSlots];
} Scratch[2];

uint64_t distance(const Slot &From, const Node &To) {
  return addressOf(&To.Key) - addressOf(&From);
}

void emptySlots(Node &N, uint32_t NumSlots) {
  N.Self.Child = distance(N.Self, StartOfNode);
  for (uint32_t I = 0; I != NumSlots; ++I)
    N.slots()[I].Child = distance(N.slots()[I], NoChild);
}

} // namespace

const Slot Nowhere = {};

Node *makeNode(Allocator &From, const Node &Shape) {
  uint64_t Size = sizeof(Node) + Shape.NumSlots * sizeof(Slot);
  auto *N = static_cast<Node *>(arena::allocate(From, Size, Shape.NumCounters));
  if (!N)
    return nullptr;
  *N = Shape;
  emptySlots(*N, N->NumSlots);
  arena::publish(N, image::Kind::Node, N->NumCounters);
  uint64_t Bytes = arena::refOf(N) - headerOf(*N) + Size;
  __atomic_fetch_add(&NodeBytes, Bytes, __ATOMIC_RELAXED);
  raiseTo(LargestNode, Bytes);
  return N;
}

uint64_t nodeBytes() { return __atomic_load_n(&NodeBytes, __ATOMIC_RELAXED); }

Node *scratchNode(uint32_t NumSlots, uint8_t Flags) {
  arena::noteLoss(file::DroppedCalls);
  Node &N = Scratch[Flags != 0].Header;
  emptySlots(N, NumSlots);
  N.Flags = Flags;
  return &N;
}

Node *ownerOf(const Slot *S) {
  for (; addressOf(S) > addressOf(arena::base()); --S)
    if (__atomic_load_n(&S->Child, __ATOMIC_RELAXED) ==
        distance(*S, StartOfNode))
      return pointerTo<Node>(addressOf(S));
  return nullptr;
}

const Node *nodeAt(uint64_t Offset) {
  const Node *N = arena::view().get<Node>(static_cast<Ref>(Offset));
  if (!N || N->Self.Child != distance(N->Self, StartOfNode))
    return nullptr;
  const image::RecordHeader *Header = arena::recordAt(headerOf(*N));
  return Header && Header->Type == image::Kind::Node ? N : nullptr;
}

const Node *nodeAround(uint64_t Address) {
  if (!arena::contains(Address))
    return nullptr;
  // Slots lie above a node's start, and counters below.
  uint64_t Offset = Address - addressOf(arena::base());
  uint64_t Start = Offset - Offset % image::Alignment;
  const Node *Below = nullptr, *Above = nullptr;
  for (uint64_t Way = 0; !Below && Way <= smaller(LargestNode, Start);
       Way += image::Alignment)
    Below = nodeAt(Start - Way);
  if (Below && Address <= addressOf(Below->slots() + Below->NumSlots))
    return Below;
  for (uint64_t Way = 0; !Above && Way <= LargestNode; Way += image::Alignment)
    Above = nodeAt(Start + Way);
  return Above && headerOf(*Above) <= Offset ? Above : nullptr;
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
  __atomic_store_n(&S.Child, distance(S, Child), __ATOMIC_RELEASE);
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

void copyBlank(const Node &From, Node &To) {
  To = From;
  To.Self.Count = 0;
  To.Links[0] = To.Links[1] = To.Children = To.Baseline = 0;
  emptySlots(To, To.NumSlots);
  uint64_t Shift = addressOf(&To) - addressOf(&From);
  To.Self.Child += Shift;
  for (uint32_t I = 0; I != To.NumSlots; ++I)
    To.slots()[I].Child += Shift;
}

} // namespace footfall::rt
