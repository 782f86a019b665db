// The entries of the calls around the oldest events have been overwritten.
// Those that returned later are known by their returns. The rest have no event
// at all, but every event names a slot, and the call tree has the path to that.
//
// A call is taken to be open throughout only if it is on the path to each of
// the outermost calls, since an exception or a longjmp may have left the
// others.

#include "profile/EarlierCalls.h"
#include "profile/Tracks.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;
using footfall::file::NodeKind;
using footfall::trace::Id;
using footfall::trace::Node;

namespace footfall::profile {
namespace {

struct OutermostFinder : trace::Events::Ignorer {
  SetVector<Id> &Slots;
  uint32_t Depth;

  void enter(Id Slot, trace::Instant) {
    if (!Depth++)
      Slots.insert(Slot);
  }
  void leave(trace::Instant) { --Depth; }
};

struct FirstFinder : trace::Events::Ignorer {
  Id &First;

  void enter(Id Slot, trace::Instant) { First = First ? First : Slot; }
};

class Paths {
public:
  Paths(Placement &Nodes, const SlotTable &Slots)
      : Nodes(Nodes), Slots(Slots) {}

  /// The slots of the calls around one at \p Slot, the outermost first.
  std::vector<Id> around(Id Slot) {
    std::vector<Id> Path;
    for (const Node *N = ownerOf(Slot);
         N && N->Kind != NodeKind::Root && !startsStack(*N);) {
      const Node &Parent = *Nodes.findNode(N->Parent);
      // A target's own slot stands for the call.
      if (N->Kind != NodeKind::Target && N->ParentSlot &&
          (Nodes.hasTimeline(Parent) ||
           (N->Kind == NodeKind::Function && Nodes.hasTimeline(*N))))
        if (Id Call = slotId(Parent.Self, N->ParentSlot);
            Slots[Call].Function != None)
          Path.push_back(Call);
      N = &Parent;
    }
    std::ranges::reverse(Path);
    return Path;
  }

  /// The nearest call from code without probes around one at \p Slot, or zero.
  Id entryAround(Id Slot) {
    std::vector<Id> Path = around(Slot);
    for (Id Call : reverse(Path))
      if (const Node *N = ownerOf(Call); N && N->Kind == NodeKind::Entry)
        return Call;
    return 0;
  }

  /// A handler's path does not say what it interrupted.
  bool saysWhere(Id Slot) {
    std::vector<Id> Path = around(Slot);
    const Node *Top = ownerOf(Path.empty() ? Slot : Path.front());
    return Top &&
           !(Top->Kind == NodeKind::Entry && (Top->Flags & file::SignalEntry));
  }

private:
  /// Or its caller is not known.
  static bool startsStack(const Node &N) {
    return N.Flags & (file::SignalEntry | file::FiberEntry | file::Coarse);
  }

  /// A node's slots follow it. Null unless it is placed, as its parents then
  /// are.
  const Node *ownerOf(Id Slot) {
    ArrayRef<Node> All = Nodes.file().Nodes;
    const Node *Next =
        partition_point(All, [&](const Node &N) { return N.Self <= Slot; });
    return Next != All.begin() && Nodes.isPlaced(Next - 1) ? Next - 1 : nullptr;
  }

  Placement &Nodes;
  const SlotTable &Slots;
};

} // namespace

std::shared_ptr<const trace::EarlierCalls>
findEarlierCalls(Placement &Nodes, const Track &First) {
  const Timeline &Line = *First.Of;
  trace::EventReader Reader;
  const trace::Events *Contents = Reader.read(*Line.Events, *First.Chunks[0]);
  if (!Contents)
    return nullptr;

  Paths Tree(Nodes, Line.Slots);
  std::vector<Id> Returned;
  for (const file::OpenCall &Call : Contents->firstStack())
    Returned.push_back(Call.Slot & file::OpenCall::IdMask);
  Id Inner = 0;
  Contents->play(Line.Facts, FirstFinder{{}, Inner});
  for (Id &Slot : reverse(Returned))
    Inner = Slot = Slot ? Slot : Tree.entryAround(Inner);

  SetVector<Id> Outermost;
  if (!Returned.empty())
    Outermost.insert(Returned.front());
  for (const trace::EventChunk *Chunk : First.Chunks)
    if (!Chunk->Head.LeastDepth &&
        (Contents = Reader.read(*Line.Events, *Chunk)))
      Contents->play(Line.Facts,
                     OutermostFinder{{}, Outermost, Chunk->Head.FirstDepth});
  Outermost.remove_if([&](Id Slot) { return !Tree.saysWhere(Slot); });

  trace::EarlierCalls Found;
  if (!Outermost.empty())
    Found.Slots = Tree.around(Outermost.front());
  for (Id Slot : Outermost) {
    std::vector<Id> Path = Tree.around(Slot);
    Found.Slots.erase(std::ranges::mismatch(Found.Slots, Path).in1,
                      Found.Slots.end());
  }
  Found.NumUnseen = Found.Slots.size();
  append_range(Found.Slots, Returned);
  return Found.Slots.empty()
             ? nullptr
             : std::make_shared<trace::EarlierCalls>(std::move(Found));
}

} // namespace footfall::profile
