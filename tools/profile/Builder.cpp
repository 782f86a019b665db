// Once a file's nodes are placed, adds its calls, cycles, samples and measures
// to their contexts.

#include "profile/Builder.h"
#include "profile/DivertedCalls.h"
#include "profile/Heap.h"
#include "profile/Parallel.h"
#include "profile/Preorder.h"
#include "profile/Tracks.h"
#include "profile/Waits.h"
#include "profile/addresses/Joining.h"
#include "profile/light/StackPaths.h"

#include <future>
#include <map>

using namespace llvm;
using footfall::file::NodeKind;
using footfall::file::SiteKind;
using footfall::trace::Node;

namespace footfall::profile {
namespace {

/// A program's "calls" becomes "calls-count", so its "calls-count" moves on
/// too.
std::string ownName(const trace::Metric &M, bool HasHeap) {
  std::string Suffix = "-" + M.Unit;
  StringRef Stem = M.Name;
  while (Stem.consume_back(Suffix))
    continue;
  bool IsUsual = is_contained(RoutineNames, Stem) ||
                 (HasHeap && is_contained(HeapNames, Stem)) ||
                 any_of(MetricList(),
                        [&](const Metric &Each) { return Each.Name == Stem; });
  return IsUsual ? M.Name + Suffix : M.Name;
}

class FigureAdder {
public:
  FigureAdder(Placement &Nodes, Catalog &Program, Profile &Out, ValueTable &Own,
              std::vector<SampledStep> &Steps, std::vector<Index> &Makers)
      : Nodes(Nodes), File(Nodes.file()), Program(Program), Out(Out), Own(Own),
        Steps(Steps), Waits(Nodes, Out, Makers) {}

  void run() {
    for (const trace::Metric &M : File.Metrics)
      Metrics[M.Self] = Out.Metrics.add(
          {.Name = ownName(M, File.Allocated.Covers.has_value()),
           .Unit = M.Unit,
           .IsExact = M.IsExact,
           .IsLevel = M.Combines == file::Combining::Largest,
           .IsOfHeap = M.Name == file::MappedMetric && M.Unit == unit::Bytes});
    Own.reserve(Out.Contexts.capacity(), Out.Metrics.size());
    sumCallsToPromoted();
    sumRedirectedCalls();
    Nodes.forEachPlaced([&](const Node &N) {
      addCalls(N);
      addFlow(N);
    });
    addEntryFlows();
    for (const trace::Sample &S : File.Samples)
      if (S.Has == file::StackKind::None && File.Run.hasTime())
        addSample(S);
    for (const trace::Measure &M : File.Measures)
      addMeasure(M);
    addHeap(Nodes, Out, Own);
  }

  /// \p Paths is from addStackPaths.
  void addSamplesOnStacks(const PathsOfSamples &Paths) {
    for (const trace::Sample &S : File.Samples)
      if (auto It = Paths.find(S.Self); It != Paths.end())
        addSample(S, It->second);
      else if (S.Has == file::StackKind::Unsampled)
        addSample(S);
  }

private:
  bool countsEntries(const Node &N) {
    return N.Kind == NodeKind::Function &&
           Nodes.stateOf(N).Code->CountsEntries &&
           !(N.Flags & file::ByShortcut);
  }

  /// To code with contexts, a light caller has no probes. But it has counted
  /// the call.
  bool isSecondCount(const Node &N) {
    if (!File.Run.IsLight || N.Kind != NodeKind::Entry ||
        Nodes.stateOf(N).IsRenamed)
      return false;
    Index Caller = Out.Contexts[Nodes.stateOf(N).Context].Function;
    return Caller == None || Out.Functions[Caller].IsInstrumented;
  }

  void addCalls(const Node &N) {
    if (isSecondCount(N))
      return;
    if (countsEntries(N))
      addEntries(Nodes.stateOf(N).Context, Nodes.stateOf(N).Code, N.Entries);
    for (trace::Slot S : File.slotsOf(N)) {
      if (!Redirected.empty())
        S.Count -= std::min(S.Count, Redirected.lookup({N.Self, S.Number}));
      const Node *Child = Nodes.childIn(N, S.Number);
      const Gauge *Site = Nodes.findSite(N, S.Number);
      bool HasChild = Nodes.isPlaced(Child);
      bool IsCall = Site ? Site->Kind != SiteKind::Indirect
                         : N.Kind == NodeKind::Target || HasChild;
      // A child that is named but missing is the part of a cut file that is
      // gone. Its callee must not pass for a function without probes.
      bool IsLost =
          S.Child && !HasChild && !(Site && Site->Kind == SiteKind::Private);
      if (!S.Count || !IsCall || IsLost || Nodes.isRenamed(N, S.Number))
        continue;
      Index Callee = HasChild ? Nodes.stateOf(*Child).Context
                              : Nodes.calleeAt(N, S.Number);
      Body *Code =
          HasChild ? Nodes.stateOf(*Child).Code : Nodes.bodyAt(N, S.Number);
      uint64_t Early = HasChild ? callsBeforePromotion(N, S, *Child) : 0;
      if (Early)
        addCall(N, S.Number,
                Nodes.coarseContext(Out.Contexts[Callee].Thread, *Code), Code,
                Early);
      if (S.Count != Early)
        addCall(N, S.Number, Callee, Code, S.Count - Early);
    }
  }

  uint64_t callsBeforePromotion(const Node &Caller, const trace::Slot &S,
                                const Node &Child) {
    if (!(Child.Flags & file::Promoted) || Child.Parent != Caller.Self ||
        Child.ParentSlot != S.Number)
      return 0;
    if (!countsEntries(Child))
      return std::min(Child.Entries, S.Count);
    uint64_t Made = CallsToPromoted.lookup(Child.Self);
    return std::min(Made - std::min(Made, Child.Entries), S.Count);
  }

  /// Recursion leads back to a node too.
  void sumCallsToPromoted() {
    for (const Node &N : File.Nodes)
      if (N.Flags & file::Promoted)
        CallsToPromoted[N.Self] = 0;
    if (!CallsToPromoted.empty())
      for (const trace::Slot &S : File.Slots)
        if (auto It = CallsToPromoted.find(S.Child);
            It != CallsToPromoted.end())
          It->second += S.Count;
  }

  void sumRedirectedCalls() {
    for (const Node &N : File.Nodes)
      if (N.Kind == NodeKind::Target && Nodes.isPlaced(&N) &&
          Nodes.redirectedFrom(N))
        Redirected[{N.Parent, N.ParentSlot}] += Nodes.slotIn(N, 1).Count;
  }

  void addCall(const Node &N, uint32_t Slot, Index Callee, const Body *Code,
               uint64_t Count) {
    CallSite At = Nodes.siteOf(N, Slot);
    Out.Calls.push_back(
        {Nodes.stateOf(N).Context, Callee, At.Where, Count, At.Inlined});
    if (!Code || !Code->CountsEntries || Nodes.privateCallee(N, Slot))
      addEntries(Callee, Code, Count);
  }

  /// \p Code is null for a function without probes.
  void addEntries(Index Context, const Body *Code, uint64_t Count) {
    Own.at(Context, metric::Calls) += Count;
    if (Count && Code && !Code->HasGraph)
      Out.Functions[Code->Function].HasUnevenCycles = true;
  }

  void addFlow(Index Context, Body &Code, uint32_t Gauge, uint64_t Count) {
    if (uint64_t Cycles = Program.addFlow(Context, Code, Gauge, Count))
      Own.at(Context, metric::Cycles) += Cycles;
  }

  void addSiteFlow(const Node &Caller, uint32_t Number, uint64_t Count) {
    const Placement::State &S = Nodes.stateOf(Caller);
    if (Nodes.findSite(Caller, Number))
      addFlow(S.Context, *S.Code, Number - 1, Count);
  }

  void addFlow(const Node &N) {
    for (const trace::Slot &S : File.slotsOf(N))
      if (N.Kind == NodeKind::Target)
        addSiteFlow(*Nodes.findNode(N.Parent), N.ParentSlot, S.Count);
      else
        addSiteFlow(N, S.Number, S.Count);
    if (N.Kind != NodeKind::Function)
      return;
    Body &Code = *Nodes.stateOf(N).Code;
    for (auto [I, Count] : enumerate(File.countersOf(N)))
      addFlow(Nodes.stateOf(N).Context, Code, Code.NumSites + I, Count);
  }

  /// Once all the calls are known.
  void addEntryFlows() {
    auto [First, Bodies] = Nodes.bodies();
    for (auto [At, Code] : enumerate(Bodies)) {
      if (!Code)
        continue;
      for (uint32_t I = Code->NumSites + Code->NumCounters;
           I != Code->Gauges.size(); ++I)
        addFlow(First + At, *Code, I, Own.raw(First + At, metric::Calls));
    }
  }

  /// \p OnStack has the steps that its stack may lead to.
  void addSample(const trace::Sample &S, ArrayRef<Index> OnStack = {}) {
    const Node *N = Nodes.findNode(S.Node);
    if (!Nodes.isPlaced(N))
      return;
    Index At =
        OnStack.empty() ? Nodes.calleeAt(*N, S.Slot) : Steps[OnStack[0]].Callee;
    if (OnStack.empty() && Out.Contexts[At].Function == None &&
        (S.Has == file::StackKind::Unsampled ||
         S.Has == file::StackKind::Cut)) {
      At = Nodes.belowRoot(At, NotSampled);
      Out.Functions[Out.Contexts[At].Function].HasUncountedCalls = true;
    }
    auto [Its, Unknown, AsleepNs, BookkeepingNs] = Waits.read(S);
    const Context Where = Out.Contexts[At];
    Thread &Owner = Out.Threads[Where.Thread];
    Owner.ExcludedNs += S.ExcludedNs;
    Owner.BookkeepingNs += BookkeepingNs;
    if (Where.Function == None) {
      Owner.OutsideNs += Its.Time[metric::Time];
      // It may have held a lock there.
      for (auto [Of, M] : enumerate(Out.Metrics))
        if (!M.IsOfWaits || M.PartOf)
          Its.Time.at(Of) = 0;
      return addToUnknownHolder(At, Its);
    }
    Owner.AsleepNs += AsleepNs;
    addToUnknownHolder(Nodes.rootOf(Where.Thread), Unknown);
    if (OnStack.empty() && !Where.IsCoarse && !Nodes.stateOf(*N).IsShared)
      return addShare(At, Its);
    OnStack.empty() ? shareAmong(stepFor(S), Its) : shareAmong(OnStack, Its);
  }

  void shareAmong(ArrayRef<Index> Some, WaitReader::Share Left) {
    for (; !Some.empty(); Some = Some.drop_front()) {
      auto Take = [&](uint64_t &Amount) {
        uint64_t Part = Amount / Some.size();
        Amount -= Part;
        return Part;
      };
      SampledStep &Step = Steps[Some.front()];
      for (MetricId Of = 0; Of != Left.Time.size(); ++Of)
        Step.Time.at(Of) += Take(Left.Time.at(Of));
      for (LockUse &U : Left.Locks)
        if (U.As != LockUse::Stuck || Some.size() == 1)
          Step.Locks.emplace_back(U).Ns = Take(U.Ns);
    }
  }

  void addShare(Index At, const WaitReader::Share &Its) {
    Own.add(At, Its.Time);
    for (const LockUse &U : Its.Locks)
      Out.LockUses.emplace_back(U).Context = At;
  }

  void addToUnknownHolder(Index Root, const WaitReader::Share &Blame) {
    if (!Blame.Time.any())
      return;
    Index At = Nodes.belowRoot(Root, UnknownHolder);
    Out.Functions[Out.Contexts[At].Function].HasUncountedCalls = true;
    addShare(At, Blame);
  }

  /// Adds the steps above it first. A path ends where a record is missing.
  Index stepFor(const trace::Sample &Last) {
    SmallVector<const trace::Sample *> Missing;
    const trace::Sample *S = &Last;
    for (; S && Nodes.isPlaced(Nodes.findNode(S->Node)) &&
           StepIds.try_emplace(S->Self, None).second;
         S = trace::findRecord(File.Samples, S->Above))
      Missing.push_back(S);
    Index Above = S && StepIds.contains(S->Self) ? StepIds[S->Self] : None;
    for (const trace::Sample *Each : reverse(Missing)) {
      const Node &N = *Nodes.findNode(Each->Node);
      Steps.push_back({Above, Nodes.stateOf(N).Context,
                       Nodes.calleeAt(N, Each->Slot),
                       Nodes.siteOf(N, Each->Slot)});
      Above = StepIds[Each->Self] = Steps.size() - 1;
    }
    return Above;
  }

  void addMeasure(const trace::Measure &M) {
    const Node *N = Nodes.findNode(M.Node);
    auto Known = Metrics.find(M.Metric);
    if (!Nodes.isPlaced(N) || Known == Metrics.end() || !M.Amount)
      return;
    MetricId Of = Known->second;
    auto [At, Site] = Out.Metrics[Of].IsOfHeap ? Nodes.callerAt(*N, M.Slot)
                                               : Nodes.chargeFor(*N, M.Slot);
    At = Nodes.orUnknown(At);
    Own.at(At, Of) += M.Amount;
    if ((Site.Where.File == None || !Site.Where.Line) &&
        !Out.Metrics[Of].IsOfHeap)
      return;
    Out.Spots.push_back({At, Site.Where, Site.Inlined, Of, M.Amount});
    Out.Metrics[Of].HasLines = true;
  }

  Placement &Nodes;
  const trace::Trace &File;
  Catalog &Program;
  Profile &Out;
  ValueTable &Own;
  std::vector<SampledStep> &Steps;
  WaitReader Waits;
  DenseMap<uint64_t, uint64_t> CallsToPromoted;
  /// By node and slot.
  DenseMap<std::pair<trace::Id, uint32_t>, uint64_t> Redirected;
  DenseMap<trace::Id, Index> StepIds;
  std::map<trace::Id, MetricId> Metrics;
};

/// Every function that ran without a flow graph has been marked.
void noteUnevenCycles(Profile &P, size_t NumSetsWith) {
  if (NumSetsWith && NumSetsWith != P.Sets.size()) {
    P.Metrics[metric::Cycles].IsUneven = true;
    P.Notes.push_back("Cycles are from only " + std::to_string(NumSetsWith) +
                      " of the " + std::to_string(P.Sets.size()) +
                      " profiles; the others are of function granularity.");
  }
  size_t Count = 0;
  for (Function &F : P.Functions)
    Count += F.HasUnevenCycles &= F.HasCycles;
  if (Count)
    P.Notes.push_back("Cycles are not shown for the functions that also ran "
                      "at function granularity (" +
                      std::to_string(Count) +
                      "), since they would be of only some of the calls.");
}

} // namespace

void Builder::add(const trace::Trace &File, StringRef Path,
                  const trace::CodeFacts &Facts) {
  Out.Sets.push_back({Path.str(), File.Run, File.Annotations, File.Damage});
  Out.Metrics[metric::Calls].IsPresent = true;
  if (File.Run.hasTime() &&
      (!(File.Run.Losses & file::NoSampler) || !File.Samples.empty()))
    for (MetricId Of :
         {metric::Time, metric::Running, metric::Waiting, metric::Samples})
      Out.Metrics[Of].IsPresent = true;
  Placement Nodes(File, Out, Program);
  FigureAdder Figures(Nodes, Program, Out, Own, Steps, Makers);
  Figures.run();
  LacksCauses |= !File.Waited.Threads && !File.Samples.empty();
  SampledStacks::Paths Stacks = Sampled.add(Nodes, Facts, Program, Out);
  if (File.Run.IsLight && File.Run.hasTime())
    Figures.addSamplesOnStacks(
        addStackPaths(Nodes, Program, Out, Sampled, Stacks, Steps));
  NumWithCycles += Nodes.hasGraphs();
  if (File.Timeline)
    addTimeline(Nodes, Out);
}

Profile Builder::finish() {
  if (LacksCauses)
    dropWaits(Out);
  noteUnevenHeap(Out);
  dropDivertedCalls(Out, Own);
  spreadCoarseContexts(Out, Own, Steps);
  joinAddresses(Out, Own, Program, Sampled);
  // One is about the functions and files, and the other about the contexts.
  auto Named = std::async(Out.Functions.size() < ManyNames
                              ? std::launch::deferred
                              : std::launch::async | std::launch::deferred,
                          [&] { Program.finish(); });
  putInPreorder(Out, std::move(Own));
  Named.get();
  for (auto [L, Maker] : zip_equal(Out.Locks, Makers))
    if (Maker != None)
      L.MadeIn = Out.Functions[Maker].Name;
  noteUnevenCycles(Out, NumWithCycles);
  alignTimelines(Out);
  return std::move(Out);
}

} // namespace footfall::profile
