// Turns a callgrind file into a call graph for each thread.
//
// Callgrind calls the inner levels of a recursive function f'2, and with
// --separate-callers it writes f'caller'caller. These stay nodes of their own,
// which makes the tree truer, but they are all one function. Its total is that
// of its outermost level. Where a file does not mark the levels, the cost of an
// arc in a cycle may count the same work many times.

#include "import/CallgrindFile.h"
#include "import/Formats.h"
#include "import/Graph.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

Cost cycles(uint64_t Count) { return {.RawCycles = Count}; }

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
        if (auto [It, IsNew] = ByName.try_emplace(E.Name.begin(), I); !IsNew)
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
    for (auto [Entity, Self] : From.Self) {
      Index Node = nodeFor(Entity);
      addTo(G.Nodes[Node].Self.RawCycles, Self);
    }
    for (const auto &[Key, Calls] : From.Arcs) {
      auto [Caller, Callee, File, Line] = Key;
      G.Arcs.push_back({nodeFor(Caller),
                        nodeFor(Callee),
                        Calls.Count,
                        static_cast<double>(Calls.Cost),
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
    unfold(std::move(G), Top, To);
  }

private:
  struct Sums {
    bool IsInner = false;
    /// Without the node's calls of itself.
    uint64_t In = 0, Out = 0;
  };

  struct Component {
    bool IsCycle = false;
    uint64_t Total = 0;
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
      addTo(OfComponents[Number].Total, N.Self.RawCycles);
      addTo(Whole, N.Self.RawCycles);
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

  /// The most that a node in a cycle of unmarked levels can have cost.
  std::optional<uint64_t> ceilingOf(Index Node) const {
    const Component &Own = OfComponents[Components[Node]];
    if (Entities.marksLevels() || !Own.IsCycle)
      return std::nullopt;
    return std::min(Own.Total, Whole);
  }

  void stateArcs() {
    for (auto [A, Cost] : zip_equal(G.Arcs, Costs)) {
      bool Reenters = A.From == A.To || OfNodes[A.To].IsInner;
      To.stateArc(Top, G.Nodes[A.From].Function, G.Nodes[A.To].Function, A.Site,
                  cycles(Reenters
                             ? 0
                             : std::min(Cost, ceilingOf(A.To).value_or(Cost))));
    }
  }

  void stateTotals() {
    MapVector<Index, std::pair<uint64_t, uint64_t>> Functions;
    for (Index Node = Graph::Top + 1; Node != G.Nodes.size(); ++Node) {
      const Sums &S = OfNodes[Node];
      uint64_t Self = G.Nodes[Node].Self.RawCycles, Total = S.Out;
      addTo(Total, Self);
      if (std::optional<uint64_t> Ceiling = ceilingOf(Node)) {
        To.Out.HasEstimatedTotals = true;
        Total = std::min(S.In, *Ceiling);
      } else if (Total > S.In && !S.IsInner) {
        // It also ran with no caller, as a signal's handler does.
        G.Arcs.push_back(
            {Graph::Top, Node, 0, static_cast<double>(Total - S.In)});
      }
      auto &[AllSelf, AllTotal] = Functions[G.Nodes[Node].Function];
      addTo(AllSelf, Self);
      addTo(AllTotal,
            S.IsInner ? 0 : std::max(Total, ceilingOf(Node) ? 0 : S.In));
    }
    for (auto [Function, Sum] : Functions)
      To.stateTotal(Top, Function, cycles(std::max(Sum.first, Sum.second)));
  }

  const Meanings &Entities;
  Draft &To;
  Index Top;
  Graph G;
  DenseMap<Index, Index> Nodes;
  /// Of each arc.
  std::vector<uint64_t> Costs;
  std::vector<Index> Components;
  std::vector<Sums> OfNodes = std::vector<Sums>(1);
  std::vector<Component> OfComponents;
  uint64_t Whole = 0;
};

void noteEvent(const CallgrindFile &File, Draft &To) {
  To.note("Cycles stand for callgrind's event " + File.Event +
          (File.Event == "Ir" ? ", instructions executed." : ".") +
          (File.OtherEvents.empty() ? ""
                                    : " --event chooses another: " +
                                          join(File.OtherEvents, ", ") + "."));
}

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
  noteEvent(*File, To);
  To.Out.HasCycles = true;
  // Cachegrind records no calls.
  To.Out.HasCalls = To.Out.HasArcCounts = To.Out.HasTotals =
      any_of(File->Threads, [](const auto &T) { return !T.Arcs.empty(); });

  Meanings Entities(*File, To);
  for (profile::Function &F : To.Out.Functions)
    F.HasCalls = false;
  for (const CallgrindFile::Thread &T : File->Threads) {
    for (const auto &Key : make_first_range(T.Arcs))
      To.Out.Functions[Entities[std::get<1>(Key)].Function].HasCalls = true;
    ThreadGraph(T, Entities, To).add();
    if (Error E = To.checkSize())
      return E;
  }
  for (const auto &[Key, Cost] : File->Lines) {
    auto [Entity, Source, Line] = Key;
    To.addToLine(Entities[Entity].Function, {Source, Line}, cycles(Cost));
  }
  return Error::success();
}

} // namespace footfall::imports
