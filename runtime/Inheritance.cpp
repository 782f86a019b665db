// A frame holds its node's address, and probes use that unchecked. So a child
// needs, at the same address, the node of every frame that it might resume, and
// the runtime does not know where those are: fibers can be anywhere. It looks
// through the process's memory for pointers to nodes, and keeps those nodes and
// their ancestors. When that would take longer than to copy every node, or
// might miss one, it copies every node.
//
// The parent goes on writing to its arena meanwhile. Only finished records are
// read, and none of the counts in them is kept.

#include "Inheritance.h"
#include "MemoryScan.h"
#include "Threads.h"

#include "footfall/ImageGaps.h"

using footfall::image::Alignment;
using footfall::image::Kind;
using footfall::image::RecordHeader;

namespace footfall::rt {
namespace {

/// A page of nodes is copied, written to the file, and walked at each save. In
/// that time, this many pages can be searched.
constexpr uint64_t SearchesPerCopy = 3;

/// Each gap splits a mapping in three, and a process can have only so many.
constexpr uint64_t MostGaps = 2048;

/// Where the inherited records end. Zero in a process that was not forked.
uint64_t InheritedEnd;

class Selection final : public PointerSink {
public:
  explicit Selection(RecordSet &Kept) : Kept(Kept) {}

  void keep(const Node &Start) {
    if (isInReach(Start))
      Kept.addPathTo(arena::refOf(&Start),
                     [&](const Node &N) { Kept.add(N.Owner - Alignment); });
  }

  void putPointer(uint64_t Address) override {
    if (const Node *N = nodeAround(Address))
      keep(*N);
  }

private:
  /// A node that the parent made after the fork can depend on records beyond
  /// the memory that the child has.
  bool isInReach(const Node &Start) const {
    for (const Node *N = &Start; !Kept.contains(headerOf(*N));
         N = parentOf(*N)) {
      if (!arena::recordAt(N->Owner - Alignment) ||
          (N->Parent && !nodeAt(N->Parent)))
        return false;
      if (!N->Parent)
        break;
    }
    return true;
  }

  RecordSet &Kept;
};

void select(RecordSet &Kept) {
  for (Ref R = arena::firstLasting(); R; R = arena::nextLasting(R))
    Kept.add(R);
  Selection Nodes(Kept);
  if (ThisThread)
    Nodes.keep(*ThisThread->Root);
  uint64_t PagesOfNodes =
      smaller(nodeBytes(), arena::used() - arena::leftOut()) / PageSize;
  if (!findPointers(addressOf(arena::base()), arena::mapped(),
                    PagesOfNodes * SearchesPerCopy, Nodes))
    arena::view().forEach<Node>(Kind::Node,
                                [&](Ref, const Node &N) { Nodes.keep(N); });
}

/// Lays the kept records out as one block, in zeroed memory.
class Copier {
public:
  Copier(const RecordSet &Kept, char *To) : Kept(Kept), To(To) {}

  bool run() {
    __builtin_memcpy(To, arena::base(), image::FirstBlock);
    Kept.forEach([this](Ref R) { copy(R); });
    skipTo(roundUp(larger(End, arena::used()), arena::CacheLine));
    at<RecordHeader>(image::FirstBlock) = {
        static_cast<uint32_t>(End - image::FirstBlock), Kind::Block, 0};
    if (LeftOut)
      at<image::Header>(0).File.Version = image::gap::Version;
    return arena::replaceWith(To, End, LeftOut);
  }

private:
  template <typename T> T &at(uint64_t Offset) {
    return *reinterpret_cast<T *>(To + Offset);
  }

  void copy(Ref R) {
    RecordHeader Header = *arena::at<RecordHeader>(R);
    Ref Body = R + Header.bodyOffset();
    skipTo(R);
    End += Header.Size;
    if (Header.Type == Kind::Node) {
      at<RecordHeader>(R) = Header;
      return copyNode(*arena::at<Node>(Body), at<Node>(Body));
    }
    __builtin_memcpy(To + R, arena::base() + R, Header.Size);
    // The parent may have named it since the fork.
    if (Header.Type == Kind::Symbol &&
        !Kept.contains(at<image::Symbol>(Body).Name - Alignment))
      at<image::Symbol>(Body).Name = 0;
  }

  void copyNode(const Node &From, Node &Copy) {
    copyBlank(From, Copy);
    if (From.Type != NodeKind::Target)
      return;
    // The cursor passes through its slot as an inherited call returns. Without
    // the callee, time there would go to an address with no name.
    const Node *Callee = nodeAt(arena::refOf(childIn(*From.slots())));
    if (Callee && Kept.contains(headerOf(*Callee)))
      Copy.slots()->Child = From.slots()->Child;
  }

  void skipTo(uint64_t Next) {
    if (Next == End)
      return;
    uint64_t Bytes = image::gap::pagesLeftOut(End, Next - End).size();
    bool IsGap = false && MostGaps;
    at<RecordHeader>(End) = {static_cast<uint32_t>(Next - End),
                             IsGap ? image::gap::Record : Kind::Void, 0};
    LeftOut += IsGap ? Bytes : 0;
    End = Next;
  }

  const RecordSet &Kept;
  char *To;
  uint64_t End = image::FirstBlock + Alignment, LeftOut = 0;
};

} // namespace

bool inheritArena() {
  RecordSet Kept;
  if (!Kept)
    return false;
  select(Kept);
  char *Copy = mapMemory(arena::mapped());
  if (!Copy)
    return false;
  // A huge page for each of a few scattered records would be all of the arena.
  systemCall(SYS_madvise, Copy, arena::mapped(), MADV_NOHUGEPAGE);
  if (!Copier(Kept, Copy).run()) {
    systemCall(SYS_munmap, Copy, arena::mapped());
    return false;
  }
  InheritedEnd = arena::used();
  return true;
}

UnusedNodes::UnusedNodes() {
  if (!InheritedEnd || !Used)
    return;
  auto Use = [&](Ref R) { Used.addPathTo(R, [](const Node &) {}); };
  arena::view().forEachRecord([&](Ref R, RecordHeader Header) {
    Ref Body = R + Header.bodyOffset();
    if (Header.Type == Kind::Sample) {
      const image::Sample &S = *arena::at<image::Sample>(Body);
      Use(S.Node);
      Use(arena::refOf(childIn(*arena::at<Slot>(S.Slot))));
    } else if (Header.Type == Kind::Node &&
               (R >= InheritedEnd || hasCounted(*arena::at<Node>(Body)))) {
      Use(Body);
    }
  });
}

bool UnusedNodes::contains(Ref Header) const {
  return Header < InheritedEnd && Used && !Used.contains(Header) &&
         arena::at<RecordHeader>(Header)->Type == Kind::Node;
}

} // namespace footfall::rt
