// The inverse of instrument/metadata/Encoder.cpp.

#include "trace/UnitInfo.h"
#include "trace/Cursor.h"

using namespace llvm;

namespace footfall::trace {
namespace {

/// Keeps the work for each line of a flow graph bounded.
constexpr uint32_t DeepestInlining = 1024;

class UnitParser {
public:
  explicit UnitParser(UnitInfo &Out) : Out(Out), In(Out.Bytes) {}

  bool run() {
    repeat([&] { Strings.push_back(In.string()); });
    Out.Source = string();
    Out.Directory = string();
    repeat([&] { Out.IFuncs.push_back(string()); });
    NumFunctions = In.count();
    while (Out.Functions.size() != NumFunctions && !In.failed())
      parseFunction(Out.Functions.emplace_back());
    if (!In.atEnd())
      repeat([&] { Out.SourceNames.push_back({string(), string()}); });
    if (!In.atEnd())
      repeat([&] { Out.Digests.push_back({string(), string()}); });
    return !In.failed();
  }

private:
  template <typename Action> void repeat(Action Parse) {
    for (uint32_t Left = In.count(); Left && !In.failed(); --Left)
      Parse();
  }

  StringRef string() {
    uint32_t Index = In.index(Strings.size());
    return In.failed() ? "" : Strings[Index];
  }

  void parseFunction(FunctionInfo &F) {
    F.Symbol = string();
    F.Flags = In.index(UINT8_MAX + 1);
    F.File = string();
    F.Line = In.index();
    repeat([&] { F.Aliases.push_back(string()); });
    parseLocations(F);
    parseSites(F);
    if (F.Flags & file::HasFlowGraph)
      parseGraph(F);
  }

  void parseLocations(FunctionInfo &F) {
    uint32_t Line = 0;
    std::vector<uint32_t> Depths{0};
    repeat([&] {
      Location L{string()};
      L.Line = Line = In.indexFrom(Line);
      uint32_t Number = F.Locations.size() + 1;
      if (uint32_t Back = In.index(Number)) {
        L.InlinedAt = Number - Back;
        L.InlinedName = string();
      }
      if (Depths[L.InlinedAt] == DeepestInlining)
        L.InlinedAt = 0;
      Depths.push_back(Depths[L.InlinedAt] + 1);
      F.Locations.push_back(L);
    });
  }

  void parseSites(FunctionInfo &F) {
    uint32_t Location = 0;
    repeat([&] {
      Site S{static_cast<file::SiteKind>(
          In.index(static_cast<uint8_t>(file::SiteKind::Indirect) + 1))};
      if (S.Kind == file::SiteKind::Named)
        S.Name = string();
      else if (S.Kind == file::SiteKind::Private)
        S.Callee = In.index(NumFunctions);
      S.Location = Location = In.indexFrom(Location, F.Locations.size() + 1);
      F.Sites.push_back(S);
    });
  }

  void parseGraph(FunctionInfo &F) {
    uint32_t NumEdges = In.count(), NumSites = 0, Vertex = 1, Location = 0;
    auto ReadVertex = [&](bool IsOutside) {
      return IsOutside ? file::Outside
                       : In.indexFrom(Vertex, 2 * uint64_t{NumEdges} + 1);
    };
    while (F.Edges.size() != NumEdges && !In.failed()) {
      uint32_t Bits = In.index(32);
      Edge E{ReadVertex(Bits & 8), ReadVertex(Bits & 16),
             static_cast<file::EdgeKind>(Bits & 1),
             static_cast<file::EdgeSource>(Bits >> 1 & 3)};
      F.NumCounters += E.Source == file::EdgeSource::Counter;
      NumSites += E.Source == file::EdgeSource::Site;
      if (E.Kind == file::EdgeKind::Code) {
        Vertex = E.To;
        E.FirstCost = F.Costs.size();
        repeat([&] {
          Location = In.indexFrom(Location, F.Locations.size() + 1);
          F.Costs.push_back({Location, In.number()});
        });
        E.NumCosts = F.Costs.size() - E.FirstCost;
      }
      F.Edges.push_back(E);
    }
    if (NumSites != F.Sites.size())
      In.fail();
  }

  UnitInfo &Out;
  Cursor In;
  std::vector<StringRef> Strings;
  uint32_t NumFunctions = 0;
};

} // namespace

std::unique_ptr<UnitInfo> parseUnit(StringRef Metadata) {
  auto Unit = std::make_unique<UnitInfo>();
  Unit->Bytes = Metadata;
  return UnitParser(*Unit).run() ? std::move(Unit) : nullptr;
}

} // namespace footfall::trace
