// Turns the runtime's nodes into contexts.
//
// A Function node is a context. A used slot with no node in it is one too: a
// leaf for the callee, which had no probes or needed none. Target and Entry
// nodes are only joints, and stand for the context that they hang from.
//
// The runtime takes a call under another name (an ifunc, a second alias, a PLT
// stub) for a callback from an unknown function. Here the names are known, so
// such an Entry is joined straight to the caller.
//
// Nodes come in no useful order, and a damaged file can link them in circles.
// A node whose parent is missing is dropped, with all that is below it.

#include "profile/Placement.h"
#include "names/Addresses.h"

#include "footfall/abi/ProbeABI.h"

using namespace llvm;
using footfall::file::NodeKind;
using footfall::file::SiteKind;
using footfall::trace::findRecord;
using footfall::trace::Node;

namespace footfall::profile {

Placement::Placement(const trace::Trace &File, Profile &Out, Catalog &Program)
    : File(File), Out(Out), Program(Program), States(File.Nodes.size()),
      FirstContext(Out.Contexts.size()) {
  readUnits();
  indexNodes();
  if (File.Run.IsLight)
    indexBodies();
  Bodies.reserve(File.Nodes.size() + File.Slots.size());
  if (Out.Contexts.empty()) {
    // Growing a large vector copies it. Pages that are never used cost nothing.
    Out.Contexts.reserve(File.Nodes.size() + File.Slots.size());
    Out.Calls.reserve(File.Slots.size());
  }
  // A forked child has all of its parent's nodes, and leaves most of them
  // blank. Those get a context only if something else leads to them.
  auto IsBlank = [&](const Node &N) {
    return !File.Timeline && N.Kind != NodeKind::Root && !N.Entries &&
           !N.NumSlots && all_of(File.countersOf(N), std::logical_not());
  };
  for (const Node &N : File.Nodes) {
    prefetchAfter(N);
    if (!IsBlank(N))
      resolve(N);
  }
  auto Reach = [&](trace::Id Id) {
    if (const Node *N = Id ? findNode(Id) : nullptr)
      resolve(*N);
  };
  if (any_of(File.Nodes, IsBlank)) {
    for (const trace::Slot &S : File.Slots)
      Reach(S.Child);
    for (const trace::Sample &S : File.Samples)
      Reach(S.Node);
    for (const trace::Measure &M : File.Measures)
      Reach(M.Node);
    for (const trace::Lock &L : File.Waited.Locks)
      Reach(L.Node);
    for (const trace::HeapSite &S : File.Allocated.Sites)
      Reach(S.At.Node);
    for (const trace::Holding &H : File.Allocated.Holdings)
      Reach(H.At.Node);
  }
  for (const Node &N : File.Nodes)
    if (stateOf(N).IsRenamed)
      noteRenamedCallee(N);
}

Index Placement::threadOf(trace::Id Record) const {
  auto It = Threads.find(Record);
  return It == Threads.end() ? None : It->second;
}

bool Placement::hasGraphs() const {
  return any_of(Units, [](const Unit *U) {
    return U && any_of(U->Bodies, std::mem_fn(&Body::HasGraph));
  });
}

void Placement::noteDamage() {
  if (Out.Sets.back().Damage.empty())
    Out.Sets.back().Damage = "it is damaged";
}

Index Placement::moduleFor(trace::Id Id) {
  const trace::Module *M = findRecord(File.Modules, Id);
  return M ? Program.addModule(*M) : None;
}

void Placement::readUnits() {
  std::vector<Index> Modules;
  Modules.reserve(File.Units.size());
  for (const trace::Unit &Record : File.Units)
    Modules.push_back(moduleFor(Record.Module));
  Units = Program.addUnits(File.Units, Modules);
  for (const Unit *U : Units) {
    if (U)
      IFuncs.insert(U->Info.IFuncs.begin(), U->Info.IFuncs.end());
    else
      noteDamage();
  }
}

void Placement::indexNodes() {
  Ids.reserve(File.Nodes.size());
  for (const Node &N : File.Nodes) {
    Ids.push_back(N.Self);
    if (N.Kind == NodeKind::Function || N.Kind == NodeKind::Entry)
      findCode(N);
  }
  constexpr size_t NodesInBucket = 8;
  while (!Ids.empty() && Ids.back() >> BucketBits > Ids.size() / NodesInBucket)
    ++BucketBits;
  for (auto [I, Id] : enumerate(Ids))
    Buckets.resize((Id >> BucketBits) + 1, I);
  Buckets.push_back(Ids.size());
}

void Placement::indexBodies() {
  DenseMap<const Body *, uint64_t> Entries;
  for (const Node &N : File.Nodes)
    if (N.Kind == NodeKind::Function && stateOf(N).Code)
      Entries[stateOf(N).Code] += N.Entries;
  Light.emplace(Program, Units, std::move(Entries));
  for (const trace::Symbol &S : File.Symbols)
    if (Unit *U = unitOf(S.Unit); U && S.Module && S.Index < U->Bodies.size())
      Light->addStart(moduleFor(S.Module), S.Offset, U->Bodies[S.Index]);
  for (const Node &N : File.Nodes)
    for (const trace::Slot &S : File.slotsOf(N)) {
      const Node *Caller = callerOf(N);
      if (!Caller || !isCall(N, S.Number) || privateCallee(N, S.Number))
        continue;
      const Node *Child = childIn(N, S.Number);
      if (const Body *Known = Child ? stateOf(*Child).Code : startOf(N))
        Light->claim(*Known, S.Count);
      else
        Light->addCalls(*stateOf(*Caller).Code->InUnit, nameAt(N, S.Number),
                        S.Count);
    }
  Light->resolveCalls();
}

/// Neighbouring nodes are of unrelated functions, each a miss in every cache.
void Placement::prefetchAfter(const Node &N) const {
  constexpr size_t Ahead = 6, LineSize = 64;
  size_t At = &N - File.Nodes.data();
  if (At + 2 * Ahead >= States.size())
    return;
  __builtin_prefetch(States[At + 2 * Ahead].Code);
  if (const Body *Code = States[At + Ahead].Code)
    for (size_t Line = 0; Line != 4; ++Line)
      if (Line * LineSize < Code->Gauges.size() * sizeof(Gauge))
        __builtin_prefetch(reinterpret_cast<const char *>(Code->Gauges.data()) +
                           Line * LineSize);
}

trace::Slot Placement::slotIn(const Node &N, uint32_t Number) const {
  ArrayRef<trace::Slot> Slots = File.slotsOf(N);
  const trace::Slot *S = partition_point(
      Slots, [&](const trace::Slot &Each) { return Each.Number < Number; });
  return S != Slots.end() && S->Number == Number ? *S : trace::Slot{};
}

const Node *Placement::childIn(const Node &N, uint32_t Number) const {
  const Node *Child = findNode(slotIn(N, Number).Child);
  return Child && Child->Kind == NodeKind::Function ? Child : nullptr;
}

/// Places \p Start, after whatever it needs. There is no limit on depth.
void Placement::resolve(const Node &Start) {
  SmallVector<const Node *> Stack{&Start};
  while (!Stack.empty()) {
    const Node &N = *Stack.back();
    State &S = stateOf(N);
    if (S.Stage == Progress::Placed || S.Stage == Progress::Dropped) {
      Stack.pop_back();
      continue;
    }
    S.Stage = Progress::Waiting;
    const Node *Parent = findNode(N.Parent);
    const Node *Sibling = Parent && N.Kind == NodeKind::Entry
                              ? childIn(*Parent, N.ParentSlot)
                              : nullptr;
    size_t Depth = Stack.size();
    for (const Node *Needed : {Parent, Sibling})
      if (Needed && stateOf(*Needed).Stage == Progress::Unseen &&
          Stack.size() == Depth)
        Stack.push_back(Needed);
    if (Stack.size() == Depth)
      S.Stage = place(N, Parent) ? Progress::Placed : Progress::Dropped;
  }
}

bool Placement::place(const Node &N, const Node *Parent) {
  if (N.Kind == NodeKind::Root)
    return placeRoot(N);
  if (!isPlaced(Parent) || (N.Kind != NodeKind::Target && !fitsCode(N)))
    return false;
  State &S = stateOf(N);
  S.Context = stateOf(*Parent).Context;
  CallSite Site = siteOf(*Parent, N.ParentSlot);
  S.IsOnFiber = stateOf(*Parent).IsOnFiber || (N.Flags & file::FiberEntry);
  S.IsShared = stateOf(*Parent).IsShared || (N.Flags & file::Coarse) ||
               (Light && N.Kind == NodeKind::Function);
  if (N.Kind == NodeKind::Function) {
    S.Context = (N.Flags & file::Coarse) || Light
                    ? coarseContext(Out.Contexts[S.Context].Thread, *S.Code)
                    : childOf(N, S.Context, S.Code->Function, Site, S.Code);
  } else if (N.Kind == NodeKind::Entry && (N.Flags & file::SignalEntry)) {
    S.Context = Roots[Out.Contexts[S.Context].Thread];
  } else if (N.Kind == NodeKind::Entry) {
    S.IsRenamed = isOtherNameFor(*Parent, N.ParentSlot, *S.Code);
    if (!S.IsRenamed)
      S.Context = calleeAt(*Parent, N.ParentSlot);
  }
  if (N.Kind == NodeKind::Target || S.IsRenamed)
    JointSites[N.Self] = Site;
  return true;
}

/// Fibers take turns with the nodes for one path, so a slot's count and its
/// child's may belong to different ones. They add up in a context for them all,
/// and so do those below a function's several coarse nodes.
Index Placement::childOf(const Node &N, Index Parent, Index Function,
                         CallSite Site, Body *Code) {
  if (Light && Code)
    return coarseContext(Out.Contexts[Parent].Thread, *Code);
  return stateOf(N).IsOnFiber || stateOf(N).IsShared
             ? joinedContext(Parent, Function, Site, Code)
             : addContext(Parent, Function, Site, Code);
}

Index Placement::joinedContext(Index Parent, Index Function, CallSite Site,
                               Body *Code) {
  auto [It, IsNew] = JoinedContexts.try_emplace(
      {Parent, Function, Code, Site.Where.File, Site.Where.Line, Site.Inlined});
  if (IsNew)
    It->second = addContext(Parent, Function, Site, Code);
  return It->second;
}

Index Placement::coarseContext(Index Thread, Body &Code) {
  auto [It, IsNew] = CoarseContexts.try_emplace({Thread, &Code});
  if (IsNew) {
    It->second = addContext(Roots[Thread], Code.Function, {}, &Code);
    Out.Contexts.back().IsCoarse = true;
  }
  return It->second;
}

bool Placement::placeRoot(const Node &N) {
  const trace::Thread *T = findRecord(File.Threads, N.Owner);
  if (!T)
    return false;
  stateOf(N).Context = Roots[Out.Threads.size()] = Out.Contexts.size();
  Threads.try_emplace(T->Self, Out.Threads.size());
  Out.Contexts.push_back({None, None, static_cast<Index>(Out.Threads.size())});
  Out.Threads.push_back({static_cast<Index>(Out.Sets.size() - 1), T->Tid,
                         T->NumThreads, T->Name});
  return true;
}

Unit *Placement::unitOf(trace::Id Id) const {
  const trace::Unit *Record = findRecord(File.Units, Id);
  return Record ? Units[Record - File.Units.data()] : nullptr;
}

void Placement::findCode(const Node &N) {
  if (Unit *U = unitOf(N.Owner); U && N.Index < U->Bodies.size())
    stateOf(N).Code = &U->Bodies[N.Index];
}

bool Placement::fitsCode(const Node &N) {
  const Body *Code = stateOf(N).Code;
  if (Code &&
      (N.Kind != NodeKind::Function ||
       (N.NumCounters == Code->NumCounters &&
        (!N.NumSlots || File.slotsOf(N).back().Number <= Code->NumSites))))
    return true;
  if (unitOf(N.Owner))
    noteDamage();
  return false;
}

Index Placement::addContext(Index Parent, Index Function, CallSite Site,
                            Body *Code) {
  Index Result = Out.Contexts.size();
  Out.Contexts.push_back(
      {Parent, Function, Out.Contexts[Parent].Thread, 0, Site.Where});
  Out.Contexts.back().InlinedSite = Site.Inlined;
  if (Code && Code->HasGraph) {
    Bodies.resize(Result - FirstContext);
    Bodies.push_back(Code);
  }
  return Result;
}

const Gauge *Placement::findSite(const Node &N, uint32_t Number) {
  if (N.Kind != NodeKind::Function || Number == 0 ||
      Number > stateOf(N).Code->NumSites)
    return nullptr;
  return &stateOf(N).Code->Gauges[Number - 1];
}

Body *Placement::privateCallee(const Node &N, uint32_t Number) {
  const Gauge *Site = findSite(N, Number);
  return Site && Site->Kind == SiteKind::Private
             ? &stateOf(N).Code->InUnit->Bodies[Site->Callee]
             : nullptr;
}

CallSite Placement::siteOf(const Node &N, uint32_t Number) {
  if (N.Kind != NodeKind::Function)
    return JointSites.lookup(N.Self);
  const Gauge *Site = findSite(N, Number);
  return Site ? Site->At : CallSite();
}

StringRef Placement::nameAt(const Node &N, uint32_t Number) {
  if (const Gauge *Site = findSite(N, Number))
    return Site->IsNamed ? stateOf(N).Code->InUnit->Packed.string(Site->Callee)
                         : "";
  const trace::Symbol *Target = N.Kind == NodeKind::Target && Number
                                    ? findRecord(File.Symbols, N.Owner)
                                    : nullptr;
  return Target ? StringRef(Target->Name) : "";
}

bool Placement::isOtherNameFor(const Node &N, uint32_t Number,
                               const Body &Callee) {
  StringRef Name = nameAt(N, Number);
  return !Name.empty() && !childIn(N, Number) &&
         (Program.isNameOf(Callee, Name) || IFuncs.contains(Name));
}

Index Placement::targetOf(const Node &N) {
  if (const Body *Replaced = redirectedFrom(N))
    return Program.addTarget(
        std::string(Out.Functions[Replaced->Function].Symbol), None);
  const trace::Symbol *Target = findRecord(File.Symbols, N.Owner);
  Index Module = Target ? moduleFor(Target->Module) : None;
  if (Module == None)
    return Program.addTarget(UnknownCode, None);
  return Program.addTarget(
      Target->Name.empty()
          ? names::nameForAddress(Out.Modules[Module].Path, Target->Offset)
          : Target->Name,
      Module);
}

/// The function whose call site \p N has, or stands for. Null if it is missing.
const Node *Placement::callerOf(const Node &N) {
  const Node *Caller = N.Kind == NodeKind::Target ? findNode(N.Parent) : &N;
  return Caller && stateOf(*Caller).Code ? Caller : nullptr;
}

/// Null unless \p N is a Target at the start of a light function.
Body *Placement::startOf(const Node &N) {
  const trace::Symbol *Target =
      N.Kind == NodeKind::Target ? findRecord(File.Symbols, N.Owner) : nullptr;
  return Target ? Light->startingAt(moduleFor(Target->Module), Target->Offset)
                : nullptr;
}

Body *Placement::lightCallee(const Node &N, uint32_t Number) {
  const Node *Caller = callerOf(N);
  if (!Caller || !isCall(N, Number))
    return nullptr;
  Body *Known = startOf(N);
  return Known ? Known
               : Light->calledAs(*stateOf(*Caller).Code->InUnit,
                                 nameAt(N, Number));
}

Body *Placement::bodyAt(const Node &N, uint32_t Number) {
  if (const Node *Child = childIn(N, Number); isPlaced(Child))
    return stateOf(*Child).Code;
  if (Body *Callee = privateCallee(N, Number))
    return Callee;
  if (Body *Callee = Light ? lightCallee(N, Number) : nullptr)
    return Callee;
  // A save or a kill can come between a first call and its callee's probe.
  return findSite(N, Number) && slotIn(N, Number).Count <= 1
             ? Program.findBody(*stateOf(N).Code->InUnit, nameAt(N, Number))
             : nullptr;
}

bool Placement::isCall(const Node &N, uint32_t Number) {
  const Gauge *Site = findSite(N, Number);
  return Site ? Site->Kind != SiteKind::Indirect
              : N.Kind == NodeKind::Target && Number != 0;
}

Index Placement::leafFunction(const Node &N, uint32_t Number) {
  if (const Body *Code = bodyAt(N, Number))
    return Code->Function;
  const Gauge *Site = findSite(N, Number);
  return Site ? Program.addTarget(nameAt(N, Number), None) : targetOf(N);
}

Index Placement::calleeAt(const Node &N, uint32_t Number) {
  if (const Node *Child = childIn(N, Number); isPlaced(Child))
    return stateOf(*Child).Context;
  Index Caller = stateOf(N).Context;
  if (!isCall(N, Number))
    return Caller;
  auto [It, IsNew] = Leaves.try_emplace({N.Self, Number});
  if (IsNew)
    It->second = childOf(N, Caller, leafFunction(N, Number), siteOf(N, Number),
                         bodyAt(N, Number));
  return It->second;
}

Index Placement::functionAt(const Node &N, uint32_t Number) {
  if (const Node *Child = childIn(N, Number); isPlaced(Child))
    return stateOf(*Child).Code->Function;
  if (!isCall(N, Number))
    return None;
  auto It = Leaves.find({N.Self, Number});
  return It == Leaves.end() ? leafFunction(N, Number)
                            : Out.Contexts[It->second].Function;
}

Placement::Charge Placement::chargeFor(const Node &N, uint32_t Slot) {
  if (nameAt(N, Slot) == FOOTFALL_COUNT)
    return {stateOf(N).Context, siteOf(N, Slot)};
  return {calleeAt(N, Slot)};
}

Placement::Charge Placement::callerAt(const Node &N, uint32_t Slot) {
  if (bodyAt(N, Slot))
    return {calleeAt(N, Slot)};
  return {orUnknown(stateOf(N).Context), siteOf(N, Slot)};
}

Index Placement::orUnknown(Index At) {
  return Out.Contexts[At].Function == None ? belowRoot(At, UnknownCode) : At;
}

Index Placement::belowRoot(Index Root, StringRef Name) {
  return joinedContext(Root, Program.addTarget(Name, None), {}, nullptr);
}

/// The slot's own count is then a second count of the same calls.
void Placement::noteRenamedCallee(const Node &N) {
  const Node *Callee = childIn(N, 1);
  if (!isPlaced(Callee))
    return;
  Leaves[{N.Parent, N.ParentSlot}] = stateOf(*Callee).Context;
  RenamedSlots.insert({N.Parent, N.ParentSlot});
}

} // namespace footfall::profile
