// The metadata that the pass and the rewriter write, through the reports' own
// parser.

#include "trace/UnitInfo.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace footfall;
using namespace footfall::trace;

namespace {

uint32_t below(size_t Limit) {
  return *rc::gen::resize(rc::kNominalSize,
                          rc::gen::inRange<uint32_t>(0, Limit));
}

llvm::StringRef anyName() {
  return *rc::gen::element<const char *>("", "main", "a.c", "money.\"+\"");
}

FunctionInfo anyFunction() {
  FunctionInfo F{anyName(), anyName(), below(1 << 30), file::HasFlowGraph};
  F.Aliases.assign(below(3), anyName());
  for (uint32_t Left = below(9); Left--;) {
    uint32_t Call = below(F.Locations.size() + 1);
    F.Locations.push_back(
        {anyName(), below(1 << 30), Call, Call ? anyName() : ""});
  }
  // A straight line of calls.
  F.Edges.push_back(
      {file::Outside, 1, file::EdgeKind::Jump, file::EdgeSource::Entry});
  for (uint32_t Vertex = 1, Left = below(5); Left--; ++Vertex) {
    F.Sites.push_back(
        {file::SiteKind::Named, below(F.Locations.size() + 1), anyName()});
    F.Edges.push_back({Vertex, Vertex + 1, file::EdgeKind::Code,
                       file::EdgeSource::Site, uint32_t(F.Costs.size()),
                       below(4)});
    for (uint32_t I = 0; I != F.Edges.back().NumCosts; ++I)
      F.Costs.push_back({below(F.Locations.size() + 1), below(1000)});
    F.Edges.push_back({Vertex + 1, file::Outside, file::EdgeKind::Jump,
                       file::EdgeSource::Derived});
  }
  return F;
}

std::string textOf(const UnitInfo &Unit) {
  std::ostringstream Out;
  auto Put = [&](const auto &...Fields) { ((Out << Fields << ' '), ...); };
  Put(Unit.Source.str(), Unit.Directory.str());
  for (llvm::StringRef Name : Unit.IFuncs)
    Put("ifunc", Name.str());
  for (auto [Symbol, Name] : Unit.SourceNames)
    Put("name", Symbol.str(), Name.str());
  for (auto [Path, Digest] : Unit.Digests)
    Put("digest", Path.str(), Digest.str());
  for (const FunctionInfo &F : Unit.Functions) {
    Put("\nfunction", F.Symbol.str(), F.File.str(), F.Line, int{F.Flags});
    for (llvm::StringRef Name : F.Aliases)
      Put("alias", Name.str());
    for (const Location &L : F.Locations)
      Put("location", L.File.str(), L.Line, L.InlinedAt, L.InlinedName.str());
    for (const Site &S : F.Sites)
      Put("site", int(S.Kind), S.Location, S.Name.str());
    for (const Edge &E : F.Edges) {
      Put("edge", E.From, E.To, int(E.Kind), int(E.Source));
      for (const Cost &C : F.costsOf(E))
        Put(C.Location, C.Cycles);
    }
  }
  return Out.str();
}

RC_GTEST_PROP(UnitMetadata, ReadsBackAsWritten, ()) {
  UnitInfo Unit{.Source = anyName(), .Directory = anyName()};
  Unit.IFuncs.assign(below(3), anyName());
  Unit.SourceNames.assign(below(3), {anyName(), anyName()});
  Unit.Digests.assign(below(3), {anyName(), anyName()});
  for (uint32_t Left = below(4); Left--;)
    Unit.Functions.push_back(anyFunction());
  UnitInfo Parsed;
  std::optional<PackedUnit> Packed = PackedUnit::parse(
      std::make_shared<std::string>(encodeUnit(Unit)), Parsed);
  if (!Packed)
    RC_FAIL("it does not parse");
  RC_ASSERT(textOf(Parsed) == textOf(Unit));
  for (uint32_t I = 0; I != Unit.Functions.size(); ++I)
    Parsed.Functions[I] = Packed->function(I);
  RC_ASSERT(textOf(Parsed) == textOf(Unit));
}

} // namespace
