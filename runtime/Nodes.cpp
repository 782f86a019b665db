// The life of a node, apart from the choice of where it hangs.

#include "Nodes.h"

namespace footfall::rt {

const Node NoChild = {.Key = NoKey};

namespace {

/// What a node's own slot points at. It tells that slot from the others.
const Node StartOfNode = {.Key = NoKey};

/// Relaxed: the budget need not be exact.
uint64_t NodeBytes;

/// Big enough for any function. Untouched, it costs nothing.
struct {
  uint64_t Counters[abi::MaxCounters + 1];
  Node Header;
  Slot Slots[abi::MaxSlots];
} Scratch[2];

void emptySlots(Node &N, uint32_t NumSlots) {
  N.Self.Child = addressOf(&StartOfNode);
  for (uint32_t I = 0; I != NumSlots; ++I)
    N.slots()[I].Child = addressOf(&NoChild);
}

template <typename Visitor> void forEachNode(Visitor Visit) {
  arena::view().forEach<Node>(image::Kind::Node, [&](Ref R, const Node &) {
    Visit(*arena::at<Node>(R));
  });
}

} // namespace

const Slot Nowhere = {reinterpret_cast<uint64_t>(&NoChild), 0};

Node *makeNode(Allocator &From, const Node &Shape) {
  uint64_t Size = sizeof(Node) + Shape.NumSlots * sizeof(Slot);
  auto *N = static_cast<Node *>(arena::allocate(From, Size, Shape.NumCounters));
  if (!N)
    return nullptr;
  *N = Shape;
  emptySlots(*N, N->NumSlots);
  arena::publish(N, image::Kind::Node, N->NumCounters);
  __atomic_fetch_add(
      &NodeBytes, image::Alignment + Size + N->NumCounters * sizeof(uint64_t),
      __ATOMIC_RELAXED);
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
    if (__atomic_load_n(&S->Child, __ATOMIC_RELAXED) == addressOf(&StartOfNode))
      return pointerTo<Node>(addressOf(S));
  return nullptr;
}

Node *childIn(const Slot &S) {
  uint64_t Child = __atomic_load_n(&S.Child, __ATOMIC_ACQUIRE);
  return arena::contains(Child) ? pointerTo<Node>(Child) : nullptr;
}

void setChild(Slot &S, const Node &Child) {
  // Release: the keeper may follow it.
  __atomic_store_n(&S.Child, addressOf(&Child), __ATOMIC_RELEASE);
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
  forEachNode([&](Node &N) {
    // Relaxed: the loader orders this before any call into the new module.
    if (!(N.Flags & file::FiberEntry) && N.Key >= Begin && N.Key < End)
      __atomic_store_n(&N.Key, NoKey, __ATOMIC_RELAXED);
  });
}

void resetNodesInChild() {
  forEachNode([](Node &N) {
    emptySlots(N, N.NumSlots);
    N.Children = N.Baseline = 0;
    for (uint32_t I = 0; I != N.numFigures(); ++I)
      const_cast<uint64_t &>(N.figure(I)) = 0;
  });
}

} // namespace footfall::rt
