// Turns gmon.out into a call graph, with the figures that gprof works out from
// it. A bin's ticks are shared among the functions that it covers. A callee's
// total is shared among its callers by their calls, and a cycle counts as one
// callee.

#include "import/Formats.h"
#include "import/Text.h"
#include "object/Program.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace footfall::imports {
namespace {

class GmonReader {
public:
  GmonReader(const GmonFile &File, const Symbols &Table, Draft &To)
      : File(File), Table(Table), To(To), Top(To.addThread()),
        Module(To.moduleFor(Table.Program)) {}

  Error run() {
    describe();
    for (GmonFile::Bin Bin : File.Bins) {
      addBin(Bin);
      if (Error E = To.checkSize())
        return E;
    }
    addArcs();
    if (To.Out.HasTotals)
      stateTotals();
    To.addGraph(std::move(G), Top);
    return Error::success();
  }

private:
  void describe() {
    To.run().Program = Table.Program;
    if (Module != None)
      To.Out.Modules[Module].BuildId = Table.BuildId;
    To.noteDamage(File.Damage);
    profile::Profile &P = To.Out;
    P.HasArcCounts = P.HasTotals = P.HasEstimatedTotals = !File.Arcs.empty();
    To.claim(metric::Calls, P.HasArcCounts);
    // An arc's address is known only to within a few instructions.
    P.HasCallSites = false;
    if (!File.NumHistograms)
      return;
    bool IsTime = File.Unit == "seconds";
    // No system's timer is this quick, so such a file was made from another.
    constexpr uint32_t QuickestTimer = 100'000;
    To.claim(metric::Time, IsTime);
    To.claim(metric::Samples, IsTime ? File.TicksInUnit <= QuickestTimer
                                     : File.Unit == "samples");
    To.claim(metric::Cycles, !IsTime && !P.has(metric::Samples));
    if (P.has(metric::Cycles))
      To.note("Cycles stand for the ticks of gmon.out, " +
              Twine(File.TicksInUnit) + " to the unit " + quote(File.Unit) +
              ".");
  }

  /// \p Code is null for an address with no symbol.
  Index nodeFor(const Symbols::Code *Code) {
    auto [It, IsNew] = Nodes.try_emplace(Code ? Code->Owner : UINT64_MAX);
    if (!IsNew)
      return It->second;
    Index Function =
        To.addFunction(Code ? Code->Symbol : "[unknown code]", Module,
                       Code ? place(Code->Definition) : Position());
    To.Out.Functions[Function].Name = Code ? Code->Name : "";
    // Until an arc leads to it.
    To.Out.Functions[Function].HasCalls = false;
    return It->second = G.add({Function});
  }

  Position place(const Symbols::Place &Where) {
    return {To.fileFor(Where.File), Where.Line};
  }

  void addBin(GmonFile::Bin Bin) {
    SmallVector<std::pair<uint64_t, const Symbols::Code *>> Parts;
    SmallVector<double> Sizes;
    for (const auto &[Start, Code] : overlapping(Table.Functions, Bin)) {
      Parts.push_back({std::max(Start, Bin.Start), &Code});
      uint64_t Units = std::min(Code.End, Bin.End) / GmonUnit -
                       Parts.back().first / GmonUnit;
      Sizes.push_back(Units);
    }
    if (Parts.empty()) {
      Parts.push_back({Bin.Start, nullptr});
      Sizes.push_back(1);
    }
    To.spend(Parts.size() * sizeof(Parts[0]));
    uint64_t Ns = uint64_t{Bin.Ticks} * 1'000'000'000 / File.TicksInUnit;
    const profile::Profile &P = To.Out;
    for (auto [Part, Ticks, Time] :
         zip_equal(Parts, apportion(Bin.Ticks, Sizes), apportion(Ns, Sizes))) {
      Values Share;
      for (MetricId Of : {metric::Time, metric::Samples, metric::Cycles})
        if (P.has(Of))
          Share.at(Of) = Of == metric::Time ? Time : Ticks;
      Index Node = nodeFor(Part.second);
      addTo(G.Nodes[Node].Self, Share);
      if (auto It = Table.Lines.find(Part.first); It != Table.Lines.end())
        To.addToLine(G.Nodes[Node].Function, place(It->second), Share);
    }
  }

  void addArcs() {
    MapVector<std::pair<Index, Index>, uint64_t> Counts;
    for (const GmonFile::Arc &A : File.Arcs) {
      const auto *Caller = objects::containing(Table.Functions, A.From);
      const auto *Callee = objects::containing(Table.Functions, A.To);
      Index From = Caller ? nodeFor(&Caller->second) : Graph::Top;
      Counts[{From, nodeFor(Callee ? &Callee->second : nullptr)}] += A.Count;
    }
    for (auto [Ends, Count] : Counts) {
      G.Arcs.push_back(
          {Ends.first, Ends.second, Count, static_cast<double>(Count)});
      To.Out.Functions[G.Nodes[Ends.second].Function].HasCalls = true;
    }
  }

  static Values shareOf(Values Whole, uint64_t Calls, uint64_t AllCalls) {
    if (!AllCalls)
      return {};
    for (MetricId Of = 0; Of != Whole.size(); ++Of)
      Whole.at(Of) =
          (__uint128_t{Whole.raw(Of)} * Calls + AllCalls / 2) / AllCalls;
    return Whole;
  }

  void stateTotals() {
    std::vector<Index> Cycles = findComponents(G);
    std::vector<Values> OfCycles(G.Nodes.size()), OfNodes;
    std::vector<uint64_t> Entries(G.Nodes.size());
    for (auto [N, Cycle] : zip_equal(G.Nodes, Cycles)) {
      OfNodes.push_back(N.Self);
      addTo(OfCycles[Cycle], N.Self);
    }
    for (const Graph::Arc &A : G.Arcs)
      if (Cycles[A.From] != Cycles[A.To])
        Entries[Cycles[A.To]] += A.Count;

    std::vector<Graph::Arc> CalleesFirst = G.Arcs;
    sort(CalleesFirst, [&](const Graph::Arc &A, const Graph::Arc &B) {
      return std::tie(Cycles[A.From], A.From, A.To) <
             std::tie(Cycles[B.From], B.From, B.To);
    });
    for (const Graph::Arc &A : CalleesFirst) {
      if (A.From == Graph::Top)
        continue;
      Index Own = Cycles[A.From], Other = Cycles[A.To];
      Values Share = Own == Other
                         ? Values()
                         : shareOf(OfCycles[Other], A.Count, Entries[Other]);
      if (Own == Other && A.From != A.To)
        To.note(GprofCycleNote);
      addTo(OfCycles[Own], Share);
      addTo(OfNodes[A.From], Share);
      To.stateArc(Top, G.Nodes[A.From].Function, G.Nodes[A.To].Function, {},
                  Share);
    }
    for (auto [N, Total] : drop_begin(zip_equal(G.Nodes, OfNodes)))
      To.stateTotal(Top, N.Function, Total);
  }

  const GmonFile &File;
  const Symbols &Table;
  Draft &To;
  Index Top, Module;
  Graph G;
  /// By the function's start.
  std::map<uint64_t, Index> Nodes;
};

} // namespace

Error readGmon(StringRef Bytes, const Hints &Given, Draft &To) {
  Expected<GmonFile> File = parseGmon(Bytes);
  if (!File)
    return File.takeError();
  std::optional<Symbols> Table = decodeSymbols(Given.Symbols);
  if (!Table)
    return createStringError("it has only addresses; name the program that "
                             "wrote it too, or give --executable PROGRAM");
  return GmonReader(*File, *Table, To).run();
}

} // namespace footfall::imports
