// Once a file's nodes are placed, adds its calls, cycles and samples to their
// contexts.

#include "profile/Builder.h"
#include "profile/DivertedCalls.h"
#include "profile/Preorder.h"
#include "profile/Tracks.h"

using namespace llvm;
using footfall::file::NodeKind;
using footfall::file::SiteKind;
using footfall::trace::Node;

namespace footfall::profile {
namespace {

class FigureAdder {
public:
  FigureAdder(Placement &Nodes, Catalog &Program, Profile &Out)
      : Nodes(Nodes), File(Nodes.file()), Program(Program), Out(Out) {}

  void run() {
    Nodes.forEachPlaced([&](const Node &N) {
      addCalls(N);
      addFlow(N);
    });
    addEntries();
    for (const trace::Sample &S : File.Samples)
      addSample(S);
  }

private:
  void addCalls(const Node &N) {
    for (const trace::Slot &S : File.slotsOf(N)) {
      const Node *Child = Nodes.childIn(N, S.Number);
      const Gauge *Site = Nodes.findSite(N, S.Number);
      bool IsCall = Site ? Site->Kind != SiteKind::Indirect
                         : N.Kind == NodeKind::Target || Nodes.isPlaced(Child);
      // A child that is named but missing is the part of a cut file that is
      // gone. Its callee must not pass for a function without probes.
      bool IsLost = S.Child && !Nodes.isPlaced(Child) &&
                    !(Site && Site->Kind == SiteKind::Private);
      if (!S.Count || !IsCall || IsLost || Nodes.isRenamed(N, S.Number))
        continue;
      Index Callee = Nodes.calleeAt(N, S.Number);
      CallSite At = Nodes.siteOf(N, S.Number);
      Out.Calls.push_back(
          {Nodes.stateOf(N).Context, Callee, At.Where, S.Count, At.Inlined});
      if (const Body *Code = Nodes.bodyAt(N, S.Number);
          !Code || !Code->CountsEntries)
        Out.Contexts[Callee].Calls += S.Count;
    }
  }

  void addSiteFlow(const Node &Caller, uint32_t Number, uint64_t Count) {
    const Placement::State &S = Nodes.stateOf(Caller);
    if (Nodes.findSite(Caller, Number))
      Program.addFlow(S.Context, *S.Code, Number - 1, Count);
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
      Program.addFlow(Nodes.stateOf(N).Context, Code, Code.NumSites + I, Count);
  }

  /// Once all the calls are known.
  void addEntries() {
    for (auto [Context, Code] : Nodes.bodies())
      for (uint32_t I = Code->NumSites + Code->NumCounters;
           I != Code->Gauges.size(); ++I)
        Program.addFlow(Context, *Code, I, Out.Contexts[Context].Calls);
  }

  void addSample(const trace::Sample &S) {
    const Node *N = Nodes.findNode(S.Node);
    if (!Nodes.isPlaced(N))
      return;
    Context &Where = Out.Contexts[Nodes.calleeAt(*N, S.Slot)];
    Thread &Owner = Out.Threads[Where.Thread];
    Owner.ExcludedNs += S.ExcludedNs;
    if (Where.Function == None)
      Owner.OutsideNs += S.RunningNs + S.WaitingNs;
    else
      Where.Self += {S.RunningNs, S.WaitingNs, S.Count};
  }

  Placement &Nodes;
  const trace::Trace &File;
  Catalog &Program;
  Profile &Out;
};

} // namespace

void Builder::add(const trace::Trace &File, StringRef Path) {
  Out.Sets.push_back({Path.str(), File.Run, File.Annotations, File.Damage});
  Out.HasTime |= !(File.Run.Losses & file::NoSampler) || !File.Samples.empty();
  Placement Nodes(File, Out, Program);
  FigureAdder(Nodes, Program, Out).run();
  if (File.Timeline)
    addTimeline(Nodes, Out);
}

Profile Builder::finish() {
  Program.finish();
  dropDivertedCalls(Out);
  putInPreorder(Out);
  alignTimelines(Out);
  return std::move(Out);
}

} // namespace footfall::profile
