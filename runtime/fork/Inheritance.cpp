// A frame holds its node's address, and probes use that unchecked. Frames can
// be anywhere, so a child keeps every address, but gets zeroes at all of them.
// Probes can run there: they count, and miss each callee. What a node stands
// for is copied from the ancestor that made it, once the child is seen to use
// it. Most children use a few, and then call exec.
//
// The inherited part is one block, in which Void records cover the rest. An
// ancestor goes on writing meanwhile. Only its finished records are read, and
// none of the counts in them.

#include "fork/Inheritance.h"
#include "arena/Extents.h"
#include "arena/SearchTree.h"
#include "keeper/Keeper.h"
#include "tree/Leases.h"
#include "tree/Modules.h"
#include "tree/Threads.h"

#include "footfall/format/InheritedBlock.h"

#include <unistd.h>

#include "footfall/format/Waits.h"

using footfall::image::Alignment;
using footfall::image::Kind;
using footfall::image::RecordHeader;

namespace footfall::rt::inherit {
namespace {

constexpr Ref FirstRecord = image::FirstBlock + Alignment;

struct Ancestor {
  const char *Base;
  /// It made the records from its own parent's End up to this.
  uint64_t End;

  image::View view() const { return {Base, End}; }

  /// Null unless a finished record of that kind has its body at \p Body.
  const RecordHeader *recordOf(Ref Body, Kind Type,
                               uint16_t NumCounters = 0) const {
    Ref At = Body - RecordHeader{0, Type, NumCounters}.bodyOffset();
    const auto *Header = view().get<RecordHeader>(At);
    return Header && Header->Type == Type && uint64_t{At} + Header->Size <= End
               ? Header
               : nullptr;
  }

  const Node *nodeAt(uint64_t Offset) const {
    const Node *N = view().get<Node>(static_cast<Ref>(Offset));
    return N && startsNode(N->Self, static_cast<Ref>(Offset)) &&
                   recordOf(static_cast<Ref>(Offset), Kind::Node,
                            N->NumCounters)
               ? N
               : nullptr;
  }
};

/// Oldest first. Each keeps a file's blocks in use, so they have to end.
constexpr uint32_t MostAncestors = 16;
Ancestor Ancestors[MostAncestors];
uint32_t NumAncestors;

/// The arena, or what is about to become it.
char *Home;
/// The headers there.
RecordSet Headers;
/// The nodes that are about to be copied, innermost first.
Buffer Pending;
long StoreOfHome = -1;

/// A node on the stack of a thread that forks, and where it was called from.
struct Link {
  Ref Callee, Caller, Slot;
};
/// Innermost first.
__thread Buffer Links;
__thread uint64_t NumLinks;

/// Into the blank nodes of the arena at \p Base, where shapeOf finds them. The
/// keeper may bring one over at any moment, so its callers come first.
void writeLinks(char *Base) {
  for (uint64_t I = NumLinks; I--;) {
    const Link &Each = reinterpret_cast<const Link *>(Links.data())[I];
    auto &Blank = *reinterpret_cast<Node *>(Base + Each.Callee);
    uint64_t Both = uint64_t{Each.Slot} << 32 | Each.Caller;
    if (!__atomic_load_n(&Blank.Self.Child, __ATOMIC_RELAXED))
      __atomic_store_n(reinterpret_cast<uint64_t *>(&Blank.Parent), Both,
                       __ATOMIC_RELEASE);
  }
}
static_assert(__builtin_offsetof(Node, Parent) % 8 == 0 &&
              __builtin_offsetof(Node, ParentSlot) ==
                  __builtin_offsetof(Node, Parent) + 4);

template <typename T> T &at(uint64_t Offset) {
  return *reinterpret_cast<T *>(Home + Offset);
}

const Ancestor &parent() { return Ancestors[NumAncestors - 1]; }

const Ancestor *makerOf(Ref Place) {
  for (const Ancestor *A = Ancestors; A != Ancestors + NumAncestors; ++A)
    if (Place < A->End)
      return A;
  return nullptr;
}

bool isHome(Ref Body) {
  return at<RecordHeader>(Headers.atOrBefore(Body)).Type != Kind::Void;
}

void setHeader(Ref At, RecordHeader Header) {
  Headers.add(At);
  // Release: a reader that meets it finds what it leads to.
  __atomic_store(&at<RecordHeader>(At), &Header, __ATOMIC_RELEASE);
}

/// Cuts a record out of the Void one around it, in an order that leaves the
/// block whole at every moment. Fill() writes its body.
template <typename Writer>
bool place(Ref Body, RecordHeader Header, Writer Fill) {
  Ref At = Body - Header.bodyOffset(), Around = Headers.atOrBefore(At);
  uint64_t End = uint64_t{At} + Header.Size;
  uint64_t VoidEnd = uint64_t{Around} + at<RecordHeader>(Around).Size;
  if (!Around || End > VoidEnd)
    return false;
  if (End != VoidEnd)
    setHeader(End, {static_cast<uint32_t>(VoidEnd - End), Kind::Void, 0});
  Fill();
  setHeader(At, Header);
  if (At != Around)
    setHeader(Around, {At - Around, Kind::Void, 0});
  return true;
}

/// For a record with no counts. Adjust(copy) may refuse it.
template <typename T, typename Editor>
bool copy(const Ancestor *From, Ref Body, Kind Type, Editor Adjust) {
  if (!Body || !makerOf(Body))
    return !Body;
  if (isHome(Body))
    return true;
  const RecordHeader *Found = From->recordOf(Body, Type);
  RecordHeader Header = Found ? *Found : RecordHeader{};
  return Header.Size >= Alignment + sizeof(T) && place(Body, Header, [&] {
           __builtin_memcpy(Home + Body, From->Base + Body,
                            Header.Size - Alignment);
           Adjust(at<T>(Body));
         });
}

void copyText(Ref Text, const Ancestor *From = &parent()) {
  copy<image::Text>(From, Text, Kind::Text, [](image::Text &) {});
}

/// Whatever came after the fork is not the child's.
bool hasModule(Ref Module) {
  return !Module || (makerOf(Module) && isHome(Module));
}

/// A child makes its own metrics. It needs an ancestor's only if it was forked
/// by a signal handler in the middle of adding to one.
bool copyMetric(Ref Record) {
  return copy<image::Metric>(makerOf(Record), Record, Kind::Metric,
                             [](image::Metric &M) {
                               copyText(M.Name, makerOf(M.Name));
                               copyText(M.Unit, makerOf(M.Unit));
                             });
}

bool copyOwner(const Ancestor &From, const Node &N) {
  if (N.Owner >= From.End)
    return false;
  if (N.Type == NodeKind::Root)
    return copy<Thread>(makerOf(N.Owner), N.Owner, Kind::Thread,
                        [](Thread &T) { T.State = Thread::Claimed; });
  if (N.Type == NodeKind::Measure)
    return N.NumCounters || copyMetric(N.Owner);
  if (N.Type != NodeKind::Target)
    return unit(N.Owner);
  return copy<image::Symbol>(
      makerOf(N.Owner), N.Owner, Kind::Symbol, [&](image::Symbol &S) {
        S.Name = S.Links[0] = S.Links[1] = 0;
        S.Module = hasModule(S.Module) ? S.Module : 0;
        if (S.State == image::Symbol::Searched)
          S.State = image::Symbol::Unnamed;
        prepend(at<arena::Roots>(arena::RootsOffset).SymbolList, S, N.Owner);
      });
}

/// The ancestor's node, below the caller that it had at the fork.
Node shapeOf(const Ancestor &From, Ref Body) {
  Node Shape = *From.view().get<Node>(Body);
  if (Ref Caller = __atomic_load_n(&at<Node>(Body).Parent, __ATOMIC_ACQUIRE)) {
    Shape.Parent = Caller;
    Shape.ParentSlot = at<Node>(Body).ParentSlot;
  }
  return Shape;
}

/// Its parent is there.
bool copyNode(const Ancestor &From, Ref Body) {
  Node Shape = shapeOf(From, Body);
  const RecordHeader *Header =
      From.recordOf(Body, Kind::Node, Shape.NumCounters);
  if (!Header || !copyOwner(From, Shape) ||
      !place(Body, *Header, [&] { fillBlank(at<Node>(Body), Body, Shape); }))
    return false;
  // The cursor passes through a target's slot as an inherited call returns.
  // Without the callee, time there would go to an address with no name.
  if (Shape.Type == NodeKind::Function && Shape.Parent &&
      at<Node>(Shape.Parent).Type == NodeKind::Target &&
      Shape.ParentSlot == Shape.Parent + sizeof(Node))
    setChild(at<Slot>(Shape.ParentSlot), at<Node>(Body));
  return true;
}

bool copyPathTo(Ref Last) {
  uint64_t Depth = 0;
  Ref *Path = nullptr;
  for (Ref R = Last; R && !isHome(R);) {
    const Ancestor &From = *makerOf(R);
    const Node *N = From.nodeAt(R);
    Ref Above = N ? shapeOf(From, R).Parent : 0;
    Path = Pending.reserve<Ref>(Depth + 1);
    if (!N || !Path || Above >= parent().End ||
        Depth > parent().End / sizeof(Node))
      return false;
    Path[Depth++] = R;
    R = Above;
  }
  for (; Depth; --Depth)
    if (!copyNode(*makerOf(Path[Depth - 1]), Path[Depth - 1]))
      return false;
  return true;
}

/// Slots lie above a node's start, and counters below.
Ref findNodeAround(const Ancestor &In, Ref Place) {
  constexpr uint64_t Farthest = sizeof(Node) + abi::MaxSlots * sizeof(Slot);
  Ref Start = Place - Place % Alignment;
  for (uint64_t Way = 0; Way <= smaller<uint64_t>(Farthest, Start);
       Way += Alignment)
    if (const Node *N = In.nodeAt(Start - Way)) {
      if (Way < sizeof(Node) + N->NumSlots * sizeof(Slot))
        return Start - Way;
      break;
    }
  for (uint64_t Way = Alignment; Way <= Farthest; Way += Alignment)
    if (const Node *N = In.nodeAt(Start + Way))
      return Start + Way - Place <= N->NumCounters * sizeof(uint64_t)
                 ? Start + Way
                 : 0;
  return 0;
}

void copyAllNodes() {
  for (const Ancestor *A = Ancestors; A != Ancestors + NumAncestors; ++A)
    A->view().forEach<Node>(Kind::Node, [](Ref R, const Node &N) {
      if (N.Type != NodeKind::Measure)
        copyPathTo(R);
    });
}

void forgetAncestors() {
  for (; NumAncestors; --NumAncestors)
    systemCall(SYS_munmap, parent().Base, parent().End);
}

/// Lays out the header and the empty block.
bool begin(char *NewHome, const char *Parent, uint64_t Used) {
  Home = NewHome;
  Ancestors[NumAncestors++] = {Parent, Used};
  if (!Headers.reset(Used))
    return false;
  __builtin_memcpy(Home, Parent, sizeof(image::Header));
  at<RecordHeader>(image::FirstBlock) = {
      static_cast<uint32_t>(Used - image::FirstBlock), Kind::Block,
      image::InheritedMark};
  setHeader(FirstRecord,
            {static_cast<uint32_t>(Used - FirstRecord), Kind::Void, 0});
  return true;
}

uint64_t sizeToBeginWith(uint64_t Used) {
  return smaller(roundUp(Used + arena::SmallestStep, PageSize),
                 arena::LargestSize);
}

void copyModules(Ref Newest) {
  const image::Header &Facts = at<image::Header>(0);
  copyText(Facts.Program);
  copyText(Facts.CommandLine);
  copyText(Facts.Host);
  for (Ref R = Newest;
       R && makerOf(R) && !isHome(R) &&
       copy<Module>(&parent(), R, Kind::Module, [](Module &) {});
       R = at<Module>(R).Next) {
    copyText(at<Module>(R).Path);
    copyText(at<Module>(R).BuildId);
    copyText(at<Module>(R).LoadedAs);
  }
  at<arena::Roots>(arena::RootsOffset).Modules = Newest;
}

} // namespace

void noteStack() {
  const Slot *S = Cursor;
  if (!(arena::header().Features & file::SharedNodes) ||
      !arena::contains(addressOf(S)))
    return;
  SignalBlock Blocked;
  NumLinks = 0;
  const Node *Last = nullptr;
  for (const Node *N : Callers(ownerOf(S))) {
    Last = N;
    const Lease *L = N->Flags & file::Coarse ? leaseOf(*N) : nullptr;
    // A grandchild copies a node from its maker, who knows of no fork.
    if (!L && (!N->Parent || arena::refOf(N) >= arena::inherited()))
      continue;
    Link *All = Links.reserve<Link>(NumLinks + 1);
    if (!All)
      break;
    Ref From = L ? L->Entered.Slot : N->ParentSlot;
    All[NumLinks++] = {
        arena::refOf(N),
        L ? arena::refOf(ownerOf(arena::at<Slot>(From))) : N->Parent, From};
  }
  // Parents must never form a circle, as leases can.
  if (!Last || Last->Type != NodeKind::Root)
    NumLinks = 0;
}

bool hasStack() { return NumLinks; }

void handOverStack() {
  if (!NumLinks)
    return;
  writeLinks(arena::base());
  if (arena::contains(addressOf(Cursor)))
    keeper::ask(Job::InheritNode, arena::refOf(Cursor));
}

void forgetStack() {
  if (!Links.data())
    return;
  SignalBlock Blocked;
  NumLinks = 0;
  Links.release();
}

bool beginArena(const char *Parent, uint64_t Used) {
  if (uint64_t Kept = roundUp(Used, PageSize); Kept < arena::committed())
    systemCall(SYS_munmap, Parent + Kept, arena::committed() - Kept);
  arena::restart(Used, 0, 0);
  if (!arena::mapUpTo(sizeToBeginWith(Used)))
    return false;
  arena::noteCommitted(arena::mapped());
  return begin(arena::base(), Parent, Used);
}

void essentials(Ref NewestModule, long Store) {
  StoreOfHome = Store;
  copyModules(NewestModule);
  if (NumAncestors == MostAncestors) {
    copyAllNodes();
    forgetAncestors();
  }
}

bool nodeAround(Ref Place) {
  const Ancestor *From = Place < FirstRecord ? nullptr : makerOf(Place);
  if (!From)
    return false;
  if (isHome(Place))
    return true;
  Ref Start = findNodeAround(*From, Place);
  return Start && copyPathTo(Start);
}

bool unit(Ref Record) {
  const Ancestor *From = makerOf(Record);
  const auto *U = From ? From->view().get<image::Unit>(Record) : nullptr;
  return U && hasModule(U->Module) &&
         copy<image::Unit>(From, Record, Kind::Unit, [](image::Unit &) {});
}

void usedNodes() {
  if (!NumAncestors)
    return;
  // A page that nothing has touched is a hole.
  long Before = static_cast<long>(extents::first()->Offset);
  long End = Before + static_cast<long>(parent().End);
  for (long At = Before + FirstRecord;
       (At = systemCall(SYS_lseek, StoreOfHome, At, SEEK_DATA)) > 0 &&
       At < End;) {
    long Hole = systemCall(SYS_lseek, StoreOfHome, At, SEEK_HOLE);
    Hole = Hole > At ? smaller(Hole, End) : End;
    while (At < Hole) {
      auto Place = static_cast<Ref>(At - Before);
      At += sizeof(uint64_t);
      // Relaxed: its thread may be counting.
      if (!__atomic_load_n(&at<uint64_t>(Place), __ATOMIC_RELAXED) ||
          Headers.contains(Place))
        continue;
      Ref Around = Headers.atOrBefore(Place);
      if (RecordHeader Header = at<RecordHeader>(Around);
          Header.Type != Kind::Void)
        At = larger<long>(At, Before + Around + Header.Size);
      else if (!nodeAround(Place))
        arena::noteLoss(file::DroppedCalls);
    }
  }
}

void checkForLostNodes() {
  if (!NumAncestors && image::hasStrayCounts(arena::view()))
    arena::noteLoss(file::DroppedCalls);
}

bool everything() {
  uint64_t Used = arena::used(), Size = sizeToBeginWith(Used);
  char *Copy = Size <= arena::mapped() || arena::mapUpTo(Size)
                   ? mapMemory(arena::mapped())
                   : nullptr;
  bool Succeeded = Copy && begin(Copy, arena::base(), Used);
  if (Succeeded) {
    copyModules(newestModule());
    writeLinks(Copy);
    copyAllNodes();
    Succeeded = systemCall(SYS_mremap, Copy, arena::mapped(), arena::mapped(),
                           MREMAP_MAYMOVE | MREMAP_FIXED, arena::base()) > 0;
  }
  NumAncestors = 0;
  Headers.release();
  Pending.release();
  if (Succeeded)
    arena::restart(Used, Size, arena::mapped());
  else if (Copy)
    systemCall(SYS_munmap, Copy, arena::mapped());
  return Succeeded;
}

UnusedNodes::UnusedNodes() {
  if (!arena::inherited() || !Used.reset(arena::committed()))
    return;
  arena::view().forEachRecord([&](Ref R, RecordHeader Header) {
    Ref Body = R + Header.bodyOffset();
    if (Header.Type == Kind::Sample) {
      const image::Sample &S = *arena::at<image::Sample>(Body);
      Used.addPathTo(S.Node);
      Used.addPathTo(arena::refOf(childIn(*arena::at<Slot>(S.Slot))));
    } else if (Header.Type == Kind::Lock) {
      Used.addPathTo(arena::at<image::Lock>(Body)->Node);
    } else if (Header.Type == Kind::Node &&
               (R >= arena::inherited() ||
                hasCounted(*arena::at<Node>(Body)))) {
      Used.addPathTo(Body);
    }
  });
}

bool UnusedNodes::contains(Ref Header) const {
  return Header < arena::inherited() && Used && !Used.contains(Header) &&
         arena::at<RecordHeader>(Header)->Type == Kind::Node;
}

} // namespace footfall::rt::inherit
