// The slow paths of the light granularity.
//
// Its nodes are coarse ones, below their thread's root. So they are paused,
// saved and inherited as any others are. A table is only a cache of them, in
// private memory, of which only the pages in use cost anything. A forked child
// finds its tables empty, and so comes here even if it ran no fork handler.

#include "light/NodeTables.h"
#include "system/LoadedModule.h"
#include "tree/CallTree.h"
#include "tree/Modules.h"
#include "tree/Placing.h"

namespace footfall::rt {

void *NoNodes[MostPlaces];

namespace {

/// Relaxed, as each function's place is: they guard no data.
uint32_t NumPlaces;

uint64_t ownKey() { return addressOf(__builtin_thread_pointer()); }

uint32_t &placeOf(const abi::Function &F) {
  const abi::Unit &Unit = abi::Unit::of(F);
  return pointerTo<uint32_t>(addressOf(&Unit) + Unit.StateOffset)[1 + F.Index];
}

uint32_t newPlace() {
  if (__atomic_load_n(&NumPlaces, __ATOMIC_RELAXED) >= MostPlaces)
    return 0;
  uint32_t Place = __atomic_add_fetch(&NumPlaces, 1, __ATOMIC_RELAXED);
  return Place < MostPlaces ? Place : 0;
}

/// Says which function is at \p Code, for the calls through a pointer to it and
/// the samples in it. A module that comes back gets the places that it had.
void introduce(const abi::Function &F, Ref Unit, uint64_t Code) {
  uint32_t Known = __atomic_load_n(&placeOf(F), __ATOMIC_RELAXED);
  Symbol *S = symbolAt(Code);
  if (!S)
    return;
  if (__atomic_load_n(&S->Unit, __ATOMIC_ACQUIRE) != Unit ||
      S->Index != F.Index) {
    __atomic_store_n(&S->State, Symbol::Instrumented, __ATOMIC_RELAXED);
    S->Index = F.Index;
    S->Place = Known ? Known : newPlace();
    __atomic_store_n(&S->Unit, Unit, __ATOMIC_RELEASE);
  }
  if (!Known)
    __atomic_store_n(&placeOf(F), S->Place, __ATOMIC_RELAXED);
}

/// Null when memory has run out.
Node *findOwnNode(Thread &T, Ref Unit, uint32_t Index, uint16_t NumSlots,
                  auto BeforeAdding) {
  const Node Wanted = placeAt({.Key = ownKey(),
                               .Index = Index,
                               .Owner = Unit,
                               .NumSlots = NumSlots,
                               .Type = NodeKind::Function,
                               .Flags = file::Coarse},
                              *T.Root, T.Root->Self);
  return findChild(*T.Root, Wanted, [&] {
    BeforeAdding();
    return addNode(T, Wanted);
  });
}

void makeTable(Thread &T) {
  SignalBlock Blocked;
  if (T.NodeTable)
    return;
  T.NodeTable = reinterpret_cast<void **>(mapMemory(sizeof(NoNodes)));
  T.LacksNodeTable = !T.NodeTable;
  if (!T.NodeTable)
    return;
  systemCall(SYS_madvise, T.NodeTable, sizeof(NoNodes), MADV_WIPEONFORK);
  Words.NodeTable = T.NodeTable;
}

} // namespace

void adoptNodeTable(Thread &T) {
  if (!T.NodeTable)
    return;
  Words.NodeTable = T.NodeTable;
  // Any thread may get the pointer of the one that has gone.
  uint32_t Last = __atomic_load_n(&NumPlaces, __ATOMIC_RELAXED);
  for (void *Entry : Table<void *>{T.NodeTable, smaller(Last + 1, MostPlaces)})
    if (Entry)
      static_cast<Node *>(Entry)->Key = ownKey();
}

extern "C" Node *footfallFind(const abi::Function *F, uint64_t Code) {
  reserveScratch(abi::Unit::of(*F));
  Thread *T = currentThread(addressOf(F));
  Ref Unit = T ? recordOf(abi::Unit::of(*F)) : 0;
  if (!Unit)
    return scratchNode(F->NumSlots);
  arena::noteFeature(file::SampledStacks);
  auto Introduce = [&] { introduce(*F, Unit, Code); };
  if (!__atomic_load_n(&placeOf(*F), __ATOMIC_RELAXED) &&
      __atomic_load_n(&NumPlaces, __ATOMIC_RELAXED) < MostPlaces)
    Introduce();
  Node *N = findOwnNode(*T, Unit, F->Index, F->NumSlots, Introduce);
  if (!N)
    return scratchNode(F->NumSlots);
  uint32_t Place = __atomic_load_n(&placeOf(*F), __ATOMIC_RELAXED);
  if (Place && !T->NodeTable && !T->LacksNodeTable)
    makeTable(*T);
  if (Place && T->NodeTable)
    T->NodeTable[Place] = N;
  return N;
}

extern "C" Node *footfallRehome(Node *Old) {
  Thread *T = currentThread(/*Function=*/0);
  // It may be a scratch node, or one that a forked child has lost.
  if (!T || !arena::contains(addressOf(Old)) || !ownerOf(&Old->Self))
    return Old;
  if (parentOf(*Old) == T->Root) {
    Old->Key = ownKey();
    return Old;
  }
  Node *Own = findOwnNode(*T, Old->Owner, Old->Index, Old->NumSlots, [] {});
  return Own ? Own : scratchNode(Old->NumSlots);
}

} // namespace footfall::rt
