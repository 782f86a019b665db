// The inverse of instrument/metadata/Encoder.cpp.

#include "trace/UnitInfo.h"
#include "trace/Cursor.h"

#include "llvm/ADT/SmallVector.h"

using namespace llvm;

namespace footfall::trace {
namespace {

/// Keeps the work for each line of a flow graph bounded.
constexpr uint32_t DeepestInlining = 1024;

} // namespace

class PackedUnit::Parser {
public:
  Parser(const PackedUnit &Unit, uint32_t Start)
      : Unit(Unit), In(StringRef(*Unit.Bytes).drop_front(Start)) {}

  /// \p Starts is the unit that is being parsed.
  bool parseUnit(UnitInfo &Out, PackedUnit &Starts) {
    list(Starts.Strings, [&] {
      uint32_t Start = offset();
      In.string();
      return Start;
    });
    Out.Source = string();
    Out.Directory = string();
    list(Out.IFuncs, [&] { return string(); });
    Starts.Functions.resize(In.count());
    for (uint32_t &Start : Starts.Functions) {
      if (In.failed())
        break;
      Start = offset();
      parseFunction(Out.Functions.emplace_back());
    }
    for (auto *Pairs : {&Out.SourceNames, &Out.Digests})
      if (!In.atEnd())
        list(*Pairs, [&] { return std::pair{string(), string()}; });
    if (!In.atEnd()) {
      Out.Compiler = string();
      Out.Flags = string();
      Out.IsRewritten = In.number();
    }
    while (!Out.IsRewritten && !In.atEnd() &&
           Starts.Notes.size() != Starts.Functions.size()) {
      Starts.Notes.push_back(offset());
      In.string();
    }
    return !In.failed();
  }

  void parseNotes(FunctionInfo &F) {
    In = Cursor(In.string());
    CompilerNotes Notes;
    list(Notes.Remarks, [&] {
      auto Is = static_cast<Remark::Kind>(In.index(UINT8_MAX));
      return Remark{
          Is,
          In.index(Is == Remark::NotInlined ? F.Sites.size() : F.Edges.size()),
          string()};
    });
    if (!In.atEnd())
      parseMarks(F, Notes);
    if (!In.failed())
      F.Notes = std::move(Notes);
  }

  void parseFunction(FunctionInfo &F) {
    F.Symbol = string();
    F.Flags = In.index(UINT8_MAX + 1);
    if (F.Flags & file::DefinedElsewhere)
      F.Source = string();
    F.File = string();
    F.Line = In.index();
    list(F.Aliases, [&] { return string(); });
    parseLocations(F);
    parseSites(F);
    if (F.Flags & file::HasFlowGraph)
      parseGraph(F);
  }

private:
  uint32_t offset() const { return Unit.Bytes->size() - In.left(); }

  /// A damaged length must not take much memory.
  template <typename T>
  static void makeRoom(std::vector<T> &Items, uint32_t Length) {
    constexpr uint32_t MostAtOnce = 4096;
    Items.reserve(std::min(Length, MostAtOnce));
  }

  template <typename T, typename Action>
  void list(std::vector<T> &Items, Action Parse) {
    uint32_t Left = In.count();
    makeRoom(Items, Left);
    for (; Left && !In.failed(); --Left)
      Items.push_back(Parse());
  }

  StringRef string(uint32_t Number) const {
    return In.failed() ? "" : Unit.string(Number);
  }
  uint32_t stringNumber() { return In.index(Unit.Strings.size()); }
  StringRef string() { return string(stringNumber()); }

  void parseLocations(FunctionInfo &F) {
    uint32_t Line = 0;
    SmallVector<uint32_t, 64> Depths{0};
    list(F.Locations, [&] {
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
      return L;
    });
  }

  void parseSites(FunctionInfo &F) {
    uint32_t Location = 0;
    list(F.Sites, [&] {
      Site S{static_cast<file::SiteKind>(
          In.index(static_cast<uint8_t>(file::SiteKind::Indirect) + 1))};
      if (S.Kind == file::SiteKind::Named) {
        S.Callee = stringNumber();
        S.Name = string(S.Callee);
      } else if (S.Kind == file::SiteKind::Private) {
        S.Callee = In.index(Unit.Functions.size());
      }
      S.Location = Location = In.indexFrom(Location, F.Locations.size() + 1);
      S.IsTail = (F.Flags & file::MarksTailCalls) && In.number();
      return S;
    });
  }

  void parseMarks(const FunctionInfo &F, CompilerNotes &Notes) {
    for (const Location &L : F.Locations)
      Notes.Scopes.push_back({In.indexFrom(L.Line), In.index()});
    for (size_t Left = F.Sites.size(); Left; --Left)
      Notes.SiteDiscriminators.push_back(In.index());
    Notes.Marks.resize(F.Edges.size());
    uint32_t Where = 0;
    for (auto [E, Marks] : zip_equal(F.Edges, Notes.Marks))
      if (E.Kind == file::EdgeKind::Code)
        list(Marks, [&] {
          Where = In.indexFrom(Where, F.Locations.size() + 1);
          uint32_t Bits = In.index();
          return CompilerNotes::Mark{Where, Bits >> 1,
                                     Bits & 1 ? In.index() : 1};
        });
  }

  void parseGraph(FunctionInfo &F) {
    uint32_t NumEdges = In.count(), NumSites = 0, Vertex = 1, Location = 0;
    auto ReadVertex = [&](bool IsOutside) {
      return IsOutside ? file::Outside
                       : In.indexFrom(Vertex, 2 * uint64_t{NumEdges} + 1);
    };
    makeRoom(F.Edges, NumEdges);
    makeRoom(F.Costs, NumEdges);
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
        for (uint32_t Left = In.count(); Left && !In.failed(); --Left) {
          Location = In.indexFrom(Location, F.Locations.size() + 1);
          F.Costs.push_back({Location, In.number()});
        }
        E.NumCosts = F.Costs.size() - E.FirstCost;
      }
      F.Edges.push_back(E);
    }
    if (NumSites != F.Sites.size())
      In.fail();
  }

  const PackedUnit &Unit;
  Cursor In;
};

std::optional<PackedUnit>
PackedUnit::parse(std::shared_ptr<const std::string> Metadata,
                  UnitInfo &Whole) {
  PackedUnit Unit;
  Unit.Bytes = std::move(Metadata);
  if (!Parser(Unit, 0).parseUnit(Whole, Unit))
    return std::nullopt;
  return Unit;
}

StringRef PackedUnit::string(uint32_t Number) const {
  return Cursor(StringRef(*Bytes).drop_front(Strings[Number])).string();
}

StringRef PackedUnit::symbol(uint32_t Function) const {
  return string(
      Cursor(StringRef(*Bytes).drop_front(Functions[Function])).index());
}

FunctionInfo PackedUnit::function(uint32_t Number, bool WithNotes) const {
  FunctionInfo F;
  Parser(*this, Functions[Number]).parseFunction(F);
  if (WithNotes && Number < Notes.size())
    Parser(*this, Notes[Number]).parseNotes(F);
  return F;
}

} // namespace footfall::trace
