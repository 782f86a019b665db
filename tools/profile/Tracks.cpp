// Names the function behind every slot, and sorts the chunks into tracks. It
// reads no event, but for a flight recorder's.

#include "profile/Tracks.h"
#include "profile/EarlierCalls.h"

#include <map>

using namespace llvm;
using footfall::file::NodeKind;
using footfall::trace::Node;

namespace footfall::profile {
namespace {

class SlotNamer {
public:
  SlotNamer(Placement &Nodes, Timeline &Out) : Nodes(Nodes), Out(Out) {}

  void run() {
    Nodes.forEachPlaced([&](const Node &N) {
      if (N.Kind == NodeKind::Function)
        nameSites(N);
      else if (N.Kind == NodeKind::Target)
        nameTarget(N);
      else if (N.Kind == NodeKind::Entry)
        nameEntry(N);
    });
    for (auto [Site, Function] : OnlyTargets)
      set(Site, {Function});
  }

private:
  void set(trace::Id Slot, SlotTable::Callee To) {
    if (Slot <= file::OpenCall::IdMask)
      Out.Slots.set(Slot, To);
  }

  /// Even a slot with no count: its call may be open since an earlier set.
  void nameSites(const Node &N) {
    size_t NumSites = Nodes.stateOf(N).Code->NumSites;
    for (uint32_t Number = 1; Number <= NumSites; ++Number)
      if (Index Function = Nodes.functionAt(N, Number); Function != None)
        set(slotId(N.Self, Number), {Function});
  }

  /// A flight recorder knows its enclosing calls only by their returns, which
  /// name the site and not the target.
  void nameTarget(const Node &N) {
    Index Function = Nodes.functionAt(N, 1);
    set(slotId(N.Self, 1), {Function});
    if (!N.ParentSlot)
      return;
    auto It = OnlyTargets.try_emplace(slotId(N.Parent, N.ParentSlot), Function);
    if (It.first->second != Function)
      It.first->second = None;
  }

  void nameEntry(const Node &N) {
    const Placement::State &S = Nodes.stateOf(N);
    set(slotId(N.Self, 1),
        {S.Code->Function, S.IsRenamed ? slotId(N.Parent, N.ParentSlot) : 0});
    if (S.IsRenamed && Nodes.hasTimeline(N) &&
        hasEvents(*Nodes.findNode(N.Parent), N.ParentSlot))
      Out.NumRepeated += Nodes.slotIn(N, 1).Count;
  }

  bool hasEvents(const Node &N, uint32_t Number) {
    if (N.Kind == NodeKind::Target)
      return Nodes.hasTimeline(*Nodes.findNode(N.Parent));
    return Nodes.hasTimeline(N) &&
           !is_contained(abi::TrivialFunctions, Nodes.nameAt(N, Number));
  }

  Placement &Nodes;
  Timeline &Out;
  DenseMap<trace::Id, Index> OnlyTargets;
};

void addTracks(Placement &Nodes, const Timeline &Line, Profile &Out) {
  const Set &Owner = Out.Sets.back();
  // Otherwise nothing says what a thread did after its last chunk.
  bool ReachesEnd =
      Owner.damage().empty() && !(Owner.Run.Losses & file::EventsStopped);
  uint64_t End = Line.Facts.End;
  for (const trace::EventChunk &Chunk : Line.Events->Chunks)
    End = std::max(End, Chunk.Head.End);

  size_t First = Out.Tracks.size();
  std::map<trace::Id, size_t> Open;
  for (const trace::EventChunk &Chunk : Line.Events->Chunks) {
    const file::EventsHeader &Head = Chunk.Head;
    Index Thread = Nodes.threadOf(Head.Thread);
    if (Thread == None)
      continue;
    auto [It, IsNew] = Open.try_emplace(Head.Thread);
    if (IsNew || Out.Tracks[It->second].Chunks.back()->Head.LastDepth !=
                     Head.FirstDepth) {
      It->second = Out.Tracks.size();
      Out.Tracks.push_back({Thread, Head.Tid, &Line});
    }
    Track &T = Out.Tracks[It->second];
    T.Chunks.push_back(&Chunk);
    T.Tid = Head.Tid;
    T.End = Head.End;
    if (Chunk.isCut())
      Open.erase(It);
  }
  if (ReachesEnd)
    for (size_t I : make_second_range(Open))
      Out.Tracks[I].End = End;

  auto IsEmpty = [](const Track &T) {
    return all_of(T.Chunks, [](const trace::EventChunk *C) {
      return !C->Head.FirstDepth && !C->Head.NumEntries;
    });
  };
  Out.Tracks.erase(
      std::remove_if(Out.Tracks.begin() + First, Out.Tracks.end(), IsEmpty),
      Out.Tracks.end());
}

void addEarlierCalls(Placement &Nodes, ArrayRef<Track> Tracks,
                     trace::EventIndex &Events) {
  DenseSet<Index> Seen;
  for (const Track &T : Tracks)
    if (Seen.insert(T.Thread).second)
      if (auto Earlier = findEarlierCalls(Nodes, T))
        for (const trace::EventChunk *Chunk : T.Chunks)
          Events.Chunks[Chunk - Events.Chunks.data()].enclose(Earlier);
}

/// On the clock of the set's own machine.
uint64_t monotonicBegin(const Timeline &Line) {
  const file::TimelineFacts &F = Line.Facts;
  return F.Begin >= F.Origin ? F.OriginNs + Line.lengthNs(F.Begin - F.Origin)
                             : F.OriginNs - Line.lengthNs(F.Origin - F.Begin);
}

} // namespace

trace::Id slotId(trace::Id OfNode, uint32_t Number) {
  return OfNode + abi::slotOffset(Number - 1) / image::Alignment;
}

void addTimeline(Placement &Nodes, Profile &Out) {
  auto Line = std::make_shared<Timeline>(
      Timeline{Nodes.file().Timeline, Nodes.file().Run.Time});
  Out.Sets.back().Events = Line;
  SlotNamer(Nodes, *Line).run();
  if (!Line->Facts.KeepLast)
    return addTracks(Nodes, *Line, Out);

  // The file's own index stays as it was read.
  auto Events = std::make_shared<trace::EventIndex>(*Line->Events);
  Line->Events = Events;
  size_t First = Out.Tracks.size();
  addTracks(Nodes, *Line, Out);
  addEarlierCalls(Nodes, ArrayRef(Out.Tracks).drop_front(First), *Events);
}

void alignTimelines(Profile &P) {
  // Machines share only the time of day, which is less exact. So it is used
  // once for each, to place its earliest set.
  std::map<StringRef, const Set *> Earliest;
  uint64_t Zero = UINT64_MAX;
  for (const Set &S : P.Sets)
    if (const Set *&First = Earliest[S.Run.Host];
        S.Events &&
        (!First || monotonicBegin(*S.Events) < monotonicBegin(*First->Events)))
      First = &S;
  for (const Set *First : make_second_range(Earliest))
    if (First)
      Zero = std::min(Zero, First->Run.StartNs);
  for (Set &S : P.Sets)
    if (const Set *First = Earliest[S.Run.Host]; S.Events)
      S.Events->BeginNs = First->Run.StartNs - Zero +
                          monotonicBegin(*S.Events) -
                          monotonicBegin(*First->Events);
}

} // namespace footfall::profile
