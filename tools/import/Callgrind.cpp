// Turns a callgrind file into a call graph for each thread.
//
// Callgrind calls the inner levels of a recursive function f'2, and with
// --separate-callers it writes f'caller'caller. These stay nodes of their own,
// which makes the tree truer, but they are all one function. Its total is that
// of its outermost level. Where a file does not mark the levels, the cost of an
// arc in a cycle may count the same work many times.

#include "import/CallgrindFile.h"
#include "import/Formats.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

Values greaterOfEach(Values A, const Values &B) {
  for (MetricId Of = 0; Of != B.size(); ++Of)
    A.at(Of) = std::max(A.raw(Of), B.raw(Of));
  return A;
}

/// What the file's entities stand for.
class Meanings {
public:
  Meanings(const CallgrindFile &File, Draft &To) {
    for (const CallgrindFile::Entity &E : File.Entities)
      Plain.insert(E.Name.split('\'').first);
    std::vector<Index> Definitions = findDefinitions(File);
    for (Index Definition : Definitions) {
      const CallgrindFile::Entity &E = File.Entities[Definition];
      auto [Name, IsInner] = splitName(E.Name);
      MarksLevels |= IsInner;
      Index Function = To.functionFor(Name, E.Module, {E.File, E.Line});
      All.push_back({Function, Definition, IsInner});
    }
  }

  struct Meaning {
    Index Function, Definition;
    bool IsInner;
  };

  const Meaning &operator[](Index Entity) const { return All[Entity]; }
  bool marksLevels() const { return MarksLevels; }

  /// Without levels, two of a function's nodes might lie on one path unseen.
  Index nodeKeyOf(Index Entity) const {
    return MarksLevels ? All[Entity].Definition : All[Entity].Function;
  }

private:
  /// Writers are careless about a callee's file and module, so one that is not
  /// defined there is the only function of its name, if there is just one.
  static std::vector<Index> findDefinitions(const CallgrindFile &File) {
    DenseMap<const char *, Index> ByName;
    for (auto [I, E] : enumerate(File.Entities))
      if (E.IsDefined)
        if (auto [It, IsNew] = ByName.try_emplace(E.Name.begin(), I);
            !IsNew && !File.IsCachegrind)
          It->second = None;
    std::vector<Index> Result;
    for (auto [I, E] : enumerate(File.Entities)) {
      auto It = ByName.find(E.Name.begin());
      Result.push_back(It == ByName.end() || It->second == None ? I
                                                                : It->second);
    }
    return Result;
  }

  /// A name can have an apostrophe of its own, as in Rust's f<'a>.
  std::pair<StringRef, bool> splitName(StringRef Name) const {
    bool IsInner = false;
    for (;;) {
      auto [Before, Piece] = Name.rsplit('\'');
      if (Before.empty() || Piece.empty() || IsInner)
        break;
      IsInner = isDigits(Piece);
      if (!IsInner && !Plain.contains(Piece))
        break;
      Name = Before;
    }
    return {Name, IsInner};
  }

  std::vector<Meaning> All;
  StringSet<> Plain;
  bool MarksLevels = false;
};

class ThreadGraph {
public:
  ThreadGraph(const CallgrindFile::Thread &From, const Meanings &Entities,
              Draft &To)
      : Entities(Entities), To(To), Top(From.Top) {
    for (const auto &[Entity, Self] : From.Self) {
      Index Node = nodeFor(Entity);
      addTo(G.Nodes[Node].Self, Self);
    }
    for (const auto &[Key, Calls] : From.Arcs) {
      auto [Caller, Callee, File, Line] = Key;
      G.Arcs.push_back({nodeFor(Caller),
                        nodeFor(Callee),
                        Calls.Count,
                        static_cast<double>(Calls.Cost.raw(metric::Cycles)),
                        {File, Line}});
      Costs.push_back(Calls.Cost);
    }
  }

  void add() {
    Components = findComponents(G);
    sumArcs();
    if (!G.Arcs.empty()) {
      stateArcs();
      stateTotals();
    }
    To.addGraph(std::move(G), Top);
  }

private:
  struct Sums {
    bool IsInner = false;
    /// Without the node's calls of itself.
    Values In, Out;
  };

  struct Component {
    bool IsCycle = false;
    Values Total;
  };

  Index nodeFor(Index Entity) {
    auto [It, IsNew] = Nodes.try_emplace(Entities.nodeKeyOf(Entity));
    if (IsNew) {
      It->second = G.add({Entities[Entity].Function});
      OfNodes.push_back({Entities[Entity].IsInner});
    }
    return It->second;
  }

  void sumArcs() {
    OfComponents.resize(G.Nodes.size());
    for (auto [N, Number] : zip_equal(G.Nodes, Components)) {
      addTo(OfComponents[Number].Total, N.Self);
      addTo(Whole, N.Self);
    }
    for (auto [A, Cost] : zip_equal(G.Arcs, Costs)) {
      if (A.From == A.To)
        continue;
      addTo(OfNodes[A.From].Out, Cost);
      addTo(OfNodes[A.To].In, Cost);
      Component &Own = OfComponents[Components[A.From]];
      if (Components[A.From] == Components[A.To])
        Own.IsCycle = true;
      else
        addTo(Own.Total, Cost);
    }
  }

  /// Whether the node is in a cycle of unmarked levels.
  bool isEstimated(Index Node) const {
    return !Entities.marksLevels() && OfComponents[Components[Node]].IsCycle;
  }

  /// \p Cost, up to the most that such a node can have cost.
  Values capped(Values Cost, Index Node) const {
    if (isEstimated(Node))
      for (MetricId Of = 0; Of != Cost.size(); ++Of)
        Cost.at(Of) = std::min({Cost.raw(Of), Whole.raw(Of),
                                OfComponents[Components[Node]].Total.raw(Of)});
    return Cost;
  }

  void stateArcs() {
    for (auto [A, Cost] : zip_equal(G.Arcs, Costs)) {
      bool Reenters = A.From == A.To || OfNodes[A.To].IsInner;
      To.stateArc(Top, G.Nodes[A.From].Function, G.Nodes[A.To].Function, A.Site,
                  Reenters ? Values() : capped(Cost, A.To));
    }
  }

  Values totalOf(Index Node) {
    const Sums &S = OfNodes[Node];
    To.Out.HasEstimatedTotals |= isEstimated(Node);
    if (S.IsInner || isEstimated(Node))
      return S.IsInner ? Values() : capped(S.In, Node);
    Values Total = S.Out;
    addTo(Total, G.Nodes[Node].Self);
    // It may also have run with no caller, as a signal's handler does.
    if (uint64_t All = Total.raw(metric::Cycles), In = S.In.raw(metric::Cycles);
        All > In)
      G.Arcs.push_back({Graph::Top, Node, 0, static_cast<double>(All - In)});
    return greaterOfEach(Total, S.In);
  }

  void stateTotals() {
    MapVector<Index, std::pair<Values, Values>> Functions;
    for (Index Node = Graph::Top + 1; Node != G.Nodes.size(); ++Node) {
      auto &[Self, Total] = Functions[G.Nodes[Node].Function];
      addTo(Self, G.Nodes[Node].Self);
      addTo(Total, totalOf(Node));
    }
    for (const auto &[Function, Sum] : Functions)
      To.stateTotal(Top, Function, greaterOfEach(Sum.first, Sum.second));
  }

  const Meanings &Entities;
  Draft &To;
  Index Top;
  Graph G;
  DenseMap<Index, Index> Nodes;
  /// Of each arc.
  std::vector<Values> Costs;
  std::vector<Index> Components;
  std::vector<Sums> OfNodes = std::vector<Sums>(1);
  std::vector<Component> OfComponents;
  Values Whole;
};

} // namespace

bool isCallgrind(StringRef Start) {
  auto Has = [&](StringRef Key) {
    return anyLine(Start, [&](StringRef L) { return L.starts_with(Key); });
  };
  return Has("# callgrind format") || Has("creator: callgrind") ||
         (Has("events:") && (Has("fn=") || Has("fl=") || Has("cmd:")));
}

Error readCallgrind(StringRef Text, const Hints &Given, Draft &To) {
  Expected<CallgrindFile> File = parseCallgrind(Text, Given.Event, To);
  if (!File)
    return File.takeError();
  To.note("Cycles stand for callgrind's event " + File->Event +
          (File->Event == "Ir" ? ", instructions executed." : "."));
  To.claim(metric::Cycles);
  To.Out.Metrics[metric::Cycles].IsStandIn = true;
  // Cachegrind records no calls.
  To.Out.HasTotals =
      any_of(File->Threads, [](const auto &T) { return !T.Arcs.empty(); });
  // Samplers write calls=0. So does callgrind, but only for a call that began
  // before the part did.
  To.Out.HasArcCounts = any_of(File->Threads, [](const auto &T) {
    return any_of(T.Arcs, [](const auto &Arc) { return Arc.second.Count; });
  });
  To.claim(metric::Calls, To.Out.HasArcCounts);

  Meanings Entities(*File, To);
  for (profile::Function &F : To.Out.Functions)
    F.HasCalls = false;
  for (const CallgrindFile::Thread &T : File->Threads) {
    for (const auto &Key : make_first_range(T.Arcs))
      To.Out.Functions[Entities[std::get<1>(Key)].Function].HasCalls =
          To.Out.HasArcCounts;
    ThreadGraph(T, Entities, To).add();
    if (Error E = To.checkSize())
      return E;
  }
  for (const auto &[Key, Cost] : File->Lines) {
    auto [Entity, Source, Line] = Key;
    To.addToLine(Entities[Entity].Function, {Source, Line}, Cost);
  }
  return Error::success();
}

} // namespace footfall::imports
