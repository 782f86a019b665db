// Writes a unit's metadata. Most numbers are differences from their neighbours,
// which leaves little for zstd to store.

#include "instrument/metadata/UnitInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace footfall::metadata {
namespace {

class UnitEncoder {
public:
  std::string run(const UnitInfo &Unit) {
    name(Unit.Source);
    name(Unit.Directory);
    list(Unit.IFuncs, [&](StringRef Name) { name(Name); });
    list(Unit.Functions, [&](const FunctionInfo &F) { function(F); });
    for (const auto *Pairs : {&Unit.SourceNames, &Unit.Digests})
      list(*Pairs, [&](auto Pair) {
        name(Pair.first);
        name(Pair.second);
      });
    name(Unit.Compiler);
    name(Unit.Flags);
    number(Unit.IsRewritten);
    if (!Unit.IsRewritten)
      for (const FunctionInfo &F : Unit.Functions)
        withLength([&] { notes(F); });

    std::string Body = Buffer.str().str();
    Buffer.clear();
    list(Strings, [&](auto Entry) {
      number(Entry.first.size());
      Out << Entry.first;
    });
    return Buffer.str().str() + Body;
  }

private:
  void number(uint64_t Value) { encodeULEB128(Value, Out); }
  void difference(int64_t Value, int64_t From) {
    encodeSLEB128(Value - From, Out);
  }
  /// As a difference, from which the next one will be taken.
  void step(uint32_t Value, uint32_t &Last) {
    difference(Value, std::exchange(Last, Value));
  }
  void name(StringRef Text) {
    number(Strings.try_emplace(Text, Strings.size()).first->second);
  }
  template <typename Range, typename Action>
  void list(const Range &Items, Action Write) {
    number(Items.size());
    for (const auto &Item : Items)
      Write(Item);
  }

  /// So that a reader can pass over it.
  template <typename Action> void withLength(Action Write) {
    size_t Start = Buffer.size();
    Write();
    std::string Part = Buffer.substr(Start).str();
    Buffer.truncate(Start);
    number(Part.size());
    Out << Part;
  }

  void notes(const FunctionInfo &F) {
    list(F.Notes.Remarks, [&](const Remark &R) {
      number(R.Is);
      number(R.Of);
      name(R.Reason);
    });
    if (F.Notes.Marks.empty())
      return;
    for (auto [Where, Scope] : zip_equal(F.Locations, F.Notes.Scopes)) {
      difference(Scope.FirstLine, Where.Line);
      number(Scope.Discriminator);
    }
    for (uint32_t Discriminator : F.Notes.SiteDiscriminators)
      number(Discriminator);
    uint32_t Where = 0;
    for (auto [E, Marks] : zip_equal(F.Edges, F.Notes.Marks))
      if (E.Kind == file::EdgeKind::Code)
        list(Marks, [&](CompilerNotes::Mark M) {
          step(M.Location, Where);
          number(uint64_t{M.Discriminator} << 1 | (M.Factor != 1));
          if (M.Factor != 1)
            number(M.Factor);
        });
  }

  void function(const FunctionInfo &F) {
    name(F.Symbol);
    number(F.Flags);
    if (F.Flags & file::DefinedElsewhere)
      name(F.Source);
    name(F.File);
    number(F.Line);
    list(F.Aliases, [&](StringRef Name) { name(Name); });

    uint32_t Line = 0, Number = 0, Where = 0;
    list(F.Locations, [&](const Location &L) {
      name(L.File);
      step(L.Line, Line);
      ++Number;
      number(L.InlinedAt ? Number - L.InlinedAt : 0);
      if (L.InlinedAt)
        name(L.InlinedName);
    });
    list(F.Sites, [&](const Site &S) {
      number(static_cast<uint8_t>(S.Kind));
      if (S.Kind == file::SiteKind::Named)
        name(S.Name);
      else if (S.Kind == file::SiteKind::Private)
        number(S.Callee);
      step(S.Location, Where);
      if (F.Flags & file::MarksTailCalls)
        number(S.IsTail);
    });
    if (F.Flags & file::HasFlowGraph)
      graph(F);
  }

  void graph(const FunctionInfo &F) {
    uint32_t LastVertex = 1, Where = 0;
    list(F.Edges, [&](const Edge &E) {
      number(
          static_cast<unsigned>(E.Kind) | static_cast<unsigned>(E.Source) << 1 |
          (E.From == file::Outside ? 8 : 0) | (E.To == file::Outside ? 16 : 0));
      for (uint32_t Vertex : {E.From, E.To})
        if (Vertex != file::Outside)
          difference(Vertex, LastVertex);
      if (E.Kind == file::EdgeKind::Jump)
        return;
      LastVertex = E.To;
      list(F.costsOf(E), [&](const Cost &C) {
        step(C.Location, Where);
        number(C.Cycles);
      });
    });
  }

  MapVector<StringRef, uint32_t> Strings;
  SmallString<0> Buffer;
  raw_svector_ostream Out{Buffer};
};

} // namespace

std::string encodeUnit(const UnitInfo &Unit) { return UnitEncoder().run(Unit); }

} // namespace footfall::metadata
