// Encodes names, source positions, call sites and flow graphs. Most numbers are
// differences from their neighbours, which leaves little for zstd to store.

#include "Metadata.h"
#include "SourcePath.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace footfall::pass {
namespace {

class Output {
public:
  void number(uint64_t Value) { encodeULEB128(Value, Stream); }
  void difference(uint64_t Value, uint64_t From) {
    encodeSLEB128(static_cast<int64_t>(Value - From), Stream);
  }
  void append(StringRef More) { Stream << More; }
  StringRef bytes() const { return Buffer; }

private:
  SmallString<0> Buffer;
  raw_svector_ostream Stream{Buffer};
};

class StringTable {
public:
  uint32_t indexOf(StringRef Text) {
    auto [It, IsNew] = Indices.try_emplace(Text, Indices.size());
    if (IsNew) {
      Out.number(Text.size());
      Out.append(Text);
    }
    return It->second;
  }

  uint32_t indexOf(const DIFile *File) {
    auto [It, IsNew] = Files.try_emplace(File);
    if (IsNew)
      It->second = indexOf(sourcePath(File));
    return It->second;
  }

  void writeTo(Output &To) const {
    To.number(Indices.size());
    To.append(Out.bytes());
  }

private:
  StringMap<uint32_t> Indices;
  DenseMap<const DIFile *, uint32_t> Files;
  Output Out;
};

/// The source lines of one function, numbered from one. Each copy of an inlined
/// function has lines of its own, which point at the line of their call.
class LocationTable {
public:
  explicit LocationTable(StringTable &Strings) : Strings(Strings) {}

  uint32_t numberOf(const DILocation *Where) {
    // Line zero is code that the optimiser merged from several lines. If it was
    // inlined, it still says that control is inside that call.
    if (!Where || (Where->getLine() == 0 && !Where->getInlinedAt()))
      return 0;
    const DILocation *Call = Where->getInlinedAt();
    uint32_t CallNumber = numberOf(Call);
    uint32_t File = Strings.indexOf(Where->getFile());
    auto [It, IsNew] =
        Numbers.try_emplace({File, Where->getLine(), Call}, Numbers.size() + 1);
    if (IsNew) {
      Out.number(File);
      Out.difference(Where->getLine(), LastLine);
      LastLine = Where->getLine();
      Out.number(CallNumber ? It->second - CallNumber : 0);
      if (CallNumber)
        Out.number(Strings.indexOf(inlinedName(*Where)));
    }
    return It->second;
  }

  void writeTo(Output &To) const {
    To.number(Numbers.size());
    To.append(Out.bytes());
  }

private:
  static StringRef inlinedName(const DILocation &Where) {
    const DISubprogram *Source = Where.getScope()->getSubprogram();
    return Source->getLinkageName().empty() ? Source->getName()
                                            : Source->getLinkageName();
  }

  StringTable &Strings;
  DenseMap<std::tuple<uint32_t, uint32_t, const DILocation *>, uint32_t>
      Numbers;
  uint32_t LastLine = 0;
  Output Out;
};

class UnitEncoder {
public:
  UnitEncoder(ArrayRef<FunctionPlan> Plans, const AliasMap &Aliases)
      : Plans(Plans), Aliases(Aliases) {
    for (auto [Index, Plan] : enumerate(Plans))
      if (!Plan.IsPublic)
        PrivateIndices[Plan.F] = Index;
  }

  std::string run(const Module &M) {
    Body.number(Strings.indexOf(sourcePath(M)));
    const DIFile *Main = mainFile(M);
    Body.number(Strings.indexOf(Main ? Main->getDirectory() : ""));
    Body.number(M.ifunc_size());
    for (const GlobalIFunc &IFunc : M.ifuncs())
      Body.number(nameIndex(IFunc));
    Body.number(Plans.size());
    for (const FunctionPlan &Plan : Plans)
      encodeFunction(Plan);

    Output Whole;
    Strings.writeTo(Whole);
    Whole.append(Body.bytes());
    return Whole.bytes().str();
  }

private:
  uint32_t nameIndex(const GlobalValue &Value) {
    return Strings.indexOf(
        GlobalValue::dropLLVMManglingEscape(Value.getName()));
  }

  void encodeFunction(const FunctionPlan &Plan) {
    Body.number(nameIndex(*Plan.F));
    Body.number((Plan.F->hasLocalLinkage() ? file::LocalName : 0) |
                (Plan.IsPublic ? file::CountsEntries : 0) |
                (Plan.Edges.empty() ? 0 : file::HasFlowGraph) |
                (Plan.HasTimeline ? file::HasTimeline : 0));
    const DISubprogram *Source = Plan.F->getSubprogram();
    Body.number(Strings.indexOf(Source ? Source->getFile() : nullptr));
    Body.number(Source ? Source->getLine() : 0);
    SmallVector<StringRef> Names = Aliases.lookup(Plan.F);
    Body.number(Names.size());
    for (StringRef Name : Names)
      Body.number(Strings.indexOf(Name));

    // The graph numbers the locations, in the order of the code.
    LocationTable Locations(Strings);
    Output Graph, Sites;
    if (!Plan.Edges.empty())
      encodeGraph(Plan, Locations, Graph);
    encodeSites(Plan, Locations, Sites);
    Locations.writeTo(Body);
    Body.append(Sites.bytes());
    Body.append(Graph.bytes());
  }

  void encodeSites(const FunctionPlan &Plan, LocationTable &Locations,
                   Output &Out) {
    Out.number(Plan.Sites.size());
    uint32_t LastLocation = 0;
    for (const CallSite &Site : Plan.Sites) {
      auto Private = PrivateIndices.find(Site.Call->getCalledOperand());
      if (Site.Target.empty()) {
        Out.number(static_cast<uint8_t>(file::SiteKind::Indirect));
      } else if (Private != PrivateIndices.end()) {
        Out.number(static_cast<uint8_t>(file::SiteKind::Private));
        Out.number(Private->second);
      } else {
        Out.number(static_cast<uint8_t>(file::SiteKind::Named));
        Out.number(Strings.indexOf(Site.Target));
      }
      uint32_t Location = Locations.numberOf(Site.Call->getDebugLoc().get());
      Out.difference(Location, LastLocation);
      LastLocation = Location;
    }
  }

  static void encodeGraph(const FunctionPlan &Plan, LocationTable &Locations,
                          Output &Out) {
    Out.number(Plan.Edges.size());
    uint32_t LastVertex = 1, LastLocation = 0;
    for (const FlowEdge &Edge : Plan.Edges) {
      bool FromOutside = Edge.From == file::Outside;
      bool ToOutside = Edge.To == file::Outside;
      Out.number(static_cast<unsigned>(Edge.Kind) |
                 static_cast<unsigned>(Edge.Source) << 1 | FromOutside << 3 |
                 ToOutside << 4);
      for (uint32_t Vertex : {Edge.From, Edge.To})
        if (Vertex != file::Outside)
          Out.difference(Vertex, LastVertex);
      if (Edge.Kind != file::EdgeKind::Code)
        continue;
      LastVertex = Edge.To;

      SmallMapVector<uint32_t, uint64_t, 8> Costs;
      for (const LineCost &Cost : Edge.Costs)
        Costs[Locations.numberOf(Cost.Where)] += Cost.Cycles;
      Out.number(Costs.size());
      for (auto [Location, Cycles] : Costs) {
        Out.difference(Location, LastLocation);
        Out.number(Cycles);
        LastLocation = Location;
      }
    }
  }

  ArrayRef<FunctionPlan> Plans;
  const AliasMap &Aliases;
  DenseMap<const Value *, uint32_t> PrivateIndices;
  StringTable Strings;
  Output Body;
};

} // namespace

std::string encodeMetadata(const Module &M, ArrayRef<FunctionPlan> Plans,
                           const AliasMap &Aliases) {
  return UnitEncoder(Plans, Aliases).run(M);
}

} // namespace footfall::pass
