// Where each of one file's nodes belongs in a Profile, and what its slots call.

#ifndef FOOTFALL_PROFILE_PLACEMENT_H
#define FOOTFALL_PROFILE_PLACEMENT_H

#include "profile/light/BodyIndex.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace footfall::profile {

class Placement {
public:
  /// Adds the file's threads and contexts to \p Out, whose newest set it is.
  Placement(const trace::Trace &File, Profile &Out, Catalog &Program);

  enum class Progress : uint8_t { Unseen, Waiting, Placed, Dropped };
  struct State {
    Progress Stage = Progress::Unseen;
    /// An Entry that is really a call under another name.
    bool IsRenamed = false;
    bool IsOnFiber = false;
    /// It is a coarse node, or below one.
    bool IsShared = false;
    Index Context = None;
    Body *Code = nullptr;
  };

  const trace::Trace &file() const { return File; }
  State &stateOf(const trace::Node &N) {
    return States[&N - File.Nodes.data()];
  }
  const trace::Node *findNode(trace::Id Id) const {
    size_t Bucket = Id >> BucketBits;
    if (Bucket + 1 >= Buckets.size())
      return nullptr;
    const uint32_t *End = Ids.data() + Buckets[Bucket + 1];
    const uint32_t *At =
        std::lower_bound(Ids.data() + Buckets[Bucket], End, Id);
    return At != End && *At == Id ? &File.Nodes[At - Ids.data()] : nullptr;
  }
  bool isPlaced(const trace::Node *N) {
    return N && stateOf(*N).Stage == Progress::Placed;
  }

  bool hasTimeline(const trace::Node &N) {
    const Body *Code = stateOf(N).Code;
    return Code && Code->HasTimeline;
  }
  template <typename Action> void forEachPlaced(Action Visit) {
    for (const trace::Node &N : File.Nodes) {
      prefetchAfter(N);
      if (isPlaced(&N))
        Visit(N);
    }
  }

  /// None for a Thread record that is missing.
  Index threadOf(trace::Id Record) const;

  /// The top of a thread's tree.
  Index rootOf(Index Thread) const { return Roots.lookup(Thread); }

  /// None for a Module record that is missing.
  Index moduleFor(trace::Id Id);

  /// An unused one is all zeroes.
  trace::Slot slotIn(const trace::Node &N, uint32_t Number) const;
  const trace::Node *childIn(const trace::Node &N, uint32_t Number) const;
  /// Null unless the slot is one of a function's call sites.
  const Gauge *findSite(const trace::Node &N, uint32_t Number);
  /// Null unless the slot is a private site.
  Body *privateCallee(const trace::Node &N, uint32_t Number);
  /// For a Target: the function whose shortcut its calls were counted for, and
  /// did not take. Null for an indirect call's.
  Body *redirectedFrom(const trace::Node &N) {
    return privateCallee(*findNode(N.Parent), N.ParentSlot);
  }
  CallSite siteOf(const trace::Node &N, uint32_t Number);
  /// The name that a slot calls; empty if it has none.
  llvm::StringRef nameAt(const trace::Node &N, uint32_t Number);
  /// The code that a slot calls, if that has probes.
  Body *bodyAt(const trace::Node &N, uint32_t Number);
  /// The context that runs while the cursor is at a slot.
  Index calleeAt(const trace::Node &N, uint32_t Number);
  /// That context's function, without making the context. None for a slot that
  /// stands for no call.
  Index functionAt(const trace::Node &N, uint32_t Number);
  /// The one context for all of a function's coarse nodes in a thread.
  Index coarseContext(Index Thread, Body &Code);
  /// The context for a function without probes that \p Parent, a coarse one,
  /// calls there.
  Index leafBelow(Index Parent, Index Function, CallSite Site) {
    return joinedContext(Parent, Function, Site, nullptr);
  }
  /// Only for a file of the light granularity.
  const BodyIndex &lightBodies() const { return *Light; }
  struct Charge {
    /// A thread's root, if no function with probes was running.
    Index Context;
    /// In that context's function, if it is known.
    CallSite Site;
  };
  /// Who added to a metric while the cursor was at a slot of a placed node.
  Charge chargeFor(const trace::Node &N, uint32_t Slot);
  /// The same for an allocation, which goes to the call that led to it, and
  /// never to a thread's root.
  Charge callerAt(const trace::Node &N, uint32_t Slot);
  /// \p At, or a context for unknown code if that is a thread's root.
  Index orUnknown(Index At);
  /// A context below a thread's root, for a name that stands for no code.
  Index belowRoot(Index Root, llvm::StringRef Name);
  /// Whether a slot's count is a second count of an Entry's calls.
  bool isRenamed(const trace::Node &N, uint32_t Number) const {
    return RenamedSlots.contains({N.Self, Number});
  }

  /// The file's first context, and the body of each from there on. It is null
  /// without a flow graph.
  std::pair<Index, llvm::ArrayRef<Body *>> bodies() const {
    return {FirstContext, Bodies};
  }
  /// Whether any of the file's code counts cycles, though it may not have run.
  bool hasGraphs() const;

private:
  using SlotKey = std::pair<trace::Id, uint32_t>;

  void noteDamage();
  void readUnits();
  void indexNodes();
  void indexBodies();
  const trace::Node *callerOf(const trace::Node &N);
  Body *startOf(const trace::Node &N);
  Body *lightCallee(const trace::Node &N, uint32_t Number);
  Index joinedContext(Index Parent, Index Function, CallSite Site, Body *Code);
  void prefetchAfter(const trace::Node &N) const;
  void resolve(const trace::Node &Start);
  bool place(const trace::Node &N, const trace::Node *Parent);
  bool placeRoot(const trace::Node &N);
  Unit *unitOf(trace::Id Id) const;
  void findCode(const trace::Node &N);
  bool fitsCode(const trace::Node &N);
  Index addContext(Index Parent, Index Function, CallSite Site, Body *Code);
  Index childOf(const trace::Node &N, Index Parent, Index Function,
                CallSite Site, Body *Code);
  bool isOtherNameFor(const trace::Node &N, uint32_t Number,
                      const Body &Callee);
  bool isCall(const trace::Node &N, uint32_t Number);
  Index targetOf(const trace::Node &N);
  Index leafFunction(const trace::Node &N, uint32_t Number);
  void noteRenamedCallee(const trace::Node &N);

  const trace::Trace &File;
  Profile &Out;
  Catalog &Program;

  std::vector<State> States;
  /// The nodes' ids, and where those with each value of their upper bits start.
  std::vector<trace::Id> Ids;
  std::vector<uint32_t> Buckets;
  unsigned BucketBits = 0;
  std::vector<Unit *> Units;
  llvm::StringSet<> IFuncs;
  std::map<trace::Id, Index> Threads;
  /// By thread.
  llvm::DenseMap<Index, Index> Roots;
  std::optional<BodyIndex> Light;
  /// The call site that each joint stands for, if there is one.
  llvm::DenseMap<trace::Id, CallSite> JointSites;
  llvm::DenseMap<SlotKey, Index> Leaves;
  llvm::DenseSet<SlotKey> RenamedSlots;
  llvm::DenseMap<std::pair<Index, const Body *>, Index> CoarseContexts;
  /// By the parent, the function, its code and the site.
  llvm::DenseMap<std::tuple<Index, Index, const Body *, Index, uint32_t, Index>,
                 Index>
      JoinedContexts;
  /// By context, from the file's first. Null without a flow graph.
  std::vector<Body *> Bodies;
  size_t FirstContext;
};

} // namespace footfall::profile

#endif
