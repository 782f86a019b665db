// A function is one symbol in one module, and for a static function one source
// file too. So the copies of an inline function are one function, and so are
// its bodies in two builds of a program.

#include "profile/Catalog.h"
#include "names/SourceNames.h"
#include "profile/FlowSolver.h"
#include "profile/Parallel.h"

#include "footfall/abi/ProbeABI.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace footfall::profile {
namespace {

template <typename T, typename Factory>
Index intern(StringMap<Index> &Known, StringRef Key, std::vector<T> &List,
             Factory Make) {
  auto [It, IsNew] = Known.try_emplace(Key, List.size());
  if (IsNew)
    List.push_back(Make());
  return It->second;
}

std::pair<uint64_t, uint64_t> keyFor(Index Module, StringRef Symbol,
                                     StringRef Source) {
  return {xxh3_64bits(Symbol), xxh3_64bits(Source) + Module};
}

/// False if the flow graph cannot be solved.
bool makeGauges(Body &B, const trace::FunctionInfo &Info) {
  B.NumSites = Info.Sites.size();
  B.NumCounters = Info.NumCounters;
  B.CountsEntries = Info.Flags & file::CountsEntries;
  B.IsLocal = Info.Flags & file::LocalName;
  B.HasGraph = !Info.Edges.empty();
  B.HasTimeline = Info.Flags & file::HasTimeline;
  B.Gauges.reserve(B.NumSites + B.NumCounters + B.HasGraph);
  B.Gauges.resize(B.NumSites + B.NumCounters);
  if (!B.HasGraph)
    return true;
  std::optional<FlowSolver> Solver = FlowSolver::create(Info.Edges);
  if (!Solver)
    return false;

  SmallVector<uint64_t, 64> Costs;
  for (const trace::Edge &E : Info.Edges) {
    Costs.push_back(0);
    for (const trace::Cost &C : Info.costsOf(E))
      Costs.back() += C.Cycles;
  }
  std::vector<uint64_t> Weights = Solver->weigh(Costs);
  uint32_t NextSite = 0, NextCounter = B.NumSites;
  for (auto [I, E] : enumerate(Info.Edges)) {
    if (E.Source == file::EdgeSource::Derived)
      continue;
    Gauge &G = E.Source == file::EdgeSource::Entry  ? B.Gauges.emplace_back()
               : E.Source == file::EdgeSource::Site ? B.Gauges[NextSite++]
                                                    : B.Gauges[NextCounter++];
    G.Edge = I;
    G.IsLibraryWork = E.isLibraryWork();
    G.Weight = Weights[I];
  }
  return true;
}

/// Nothing if the metadata makes no sense.
std::optional<Unit> prepareUnit(const trace::Unit &Record, Index Module) {
  trace::UnitInfo Info;
  std::optional<trace::PackedUnit> Packed =
      trace::PackedUnit::parse(Record.Metadata, Info);
  if (!Packed)
    return std::nullopt;
  std::vector<Body> Bodies(Info.Functions.size());
  for (auto [B, F] : zip_equal(Bodies, Info.Functions))
    if (!makeGauges(B, F))
      return std::nullopt;
  std::shared_ptr<const Build> Built;
  if (Info.IsRewritten || !Info.Compiler.empty() || !Info.Flags.empty())
    Built = std::make_shared<Build>(
        Build{Info.Compiler.str(), Info.Flags.str(), Info.IsRewritten});
  return Unit{std::move(*Packed), std::move(Info), std::move(Bodies), Module,
              std::move(Built)};
}

bool isBelow(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory) &&
         (Path.empty() || Path.starts_with("/"));
}

} // namespace

Index Catalog::addModule(const trace::Module &M) {
  return intern(Modules, M.Path, Out.Modules, [&] {
    return Module{M.Path, sys::path::filename(M.Path).str(),
                  toHex(M.BuildId, /*LowerCase=*/true)};
  });
}

Position Catalog::positionOf(StringRef Path, uint32_t Line) {
  if (Path.empty())
    return {};
  auto [It, IsNew] = FilesByAddress.try_emplace(Path.data());
  if (IsNew)
    It->second = addFile(Path);
  return {It->second, Line};
}

Index Catalog::addFile(StringRef Path) {
  return intern(Files, Path, Out.Files,
                [&] { return File{Path.str(), Path.str()}; });
}

Index Catalog::addInlinedName(StringRef Name) {
  return intern(InlinedNames, Name, Out.InlinedNames,
                [&] { return Name.str(); });
}

CallSite Catalog::siteOf(ArrayRef<trace::SourceFrame> Frames) {
  CallSite Site;
  for (const trace::SourceFrame &F : reverse(Frames)) {
    Position Where{F.File.empty() ? None : addFile(F.File), F.Line};
    if (&F == &Frames.back()) {
      Site.Where = Where;
      continue;
    }
    InlinedSite New{Where, addInlinedName(F.InlinedName), Site.Inlined};
    auto [It, IsNew] = InlinedSites.try_emplace(
        {Where.File, Where.Line, New.InlinedFrom, New.Outer},
        Out.InlinedSites.size());
    if (IsNew)
      Out.InlinedSites.push_back(New);
    Site.Inlined = It->second;
  }
  return Site;
}

std::string Catalog::nameOf(StringRef Symbol) const {
  auto Given = SourceNames.find(Symbol);
  return Given == SourceNames.end() ? names::sourceName(Symbol)
                                    : Given->second.str();
}

void Catalog::addFunction(Body &B, const trace::FunctionInfo &Info) {
  const Unit &From = *B.InUnit;
  StringRef Source =
      Info.Flags & file::DefinedElsewhere ? Info.Source : From.Info.Source;
  auto [First, IsNew] = FirstBodies.try_emplace(
      keyFor(From.Module, Info.Symbol,
             (Info.Flags & file::LocalName) ? Source : ""),
      &B);
  B.Function = IsNew ? Out.Functions.size() : First->second->Function;
  if (IsNew)
    Out.Functions.push_back(
        Function{Info.Symbol.str(), /*Name=*/"", From.Module,
                 positionOf(Info.File, Info.Line), /*IsInstrumented=*/true});
  if (!Out.Functions[B.Function].Built &&
      !(Info.Flags & file::DefinedElsewhere))
    Out.Functions[B.Function].Built = From.Built;
  Out.Functions[B.Function].HasCycles |= !Info.Edges.empty();
  Out.Functions[B.Function].LacksLibraryWork |=
      !Info.Edges.empty() && !(Info.Flags & file::PricesLibraries);
  for (StringRef Alias : Info.Aliases)
    Aliases.insert({&B, Alias});
}

Body *Catalog::findBody(const Unit &From, StringRef Symbol) const {
  for (StringRef Source : {From.Info.Source, StringRef()})
    if (Body *First = FirstBodies.lookup(keyFor(From.Module, Symbol, Source)))
      return First;
  return nullptr;
}

Index Catalog::addTarget(StringRef Symbol, Index Module) {
  Index Result = intern(Targets, Symbol, Out.Functions,
                        [&] { return Function{Symbol.str()}; });
  if (Module != None)
    Out.Functions[Result].Module = Module;
  return Result;
}

Index Catalog::findTarget(StringRef Symbol) const {
  auto It = Targets.find(Symbol);
  return It == Targets.end() ? None : It->second;
}

Index Catalog::addInner(StringRef Symbol, Index Module) {
  Index Known = findTarget(Symbol);
  if (Known == None ||
      is_contained({None, Module}, Out.Functions[Known].Module))
    return addTarget(Symbol, Module);
  return intern(Targets, (Symbol + Twine('\0') + Twine(Module)).str(),
                Out.Functions,
                [&] { return Function{Symbol.str(), /*Name=*/"", Module}; });
}

void Catalog::forEachName(function_ref<void(Index, StringRef)> Visit) const {
  for (auto [I, F] : enumerate(Out.Functions))
    if (F.IsInstrumented)
      Visit(I, F.Symbol);
  for (auto [B, Alias] : Aliases)
    Visit(B->Function, Alias);
}

std::vector<Unit *> Catalog::addUnits(ArrayRef<trace::Unit> Records,
                                      ArrayRef<Index> InModules) {
  std::vector<std::pair<uint64_t, Index>> Keys;
  std::vector<size_t> Unknown;
  for (auto [Record, Module] : zip_equal(Records, InModules)) {
    Keys.emplace_back(xxh3_64bits(*Record.Metadata), Module);
    if (UnitsByHash.try_emplace(Keys.back()).second)
      Unknown.push_back(Keys.size() - 1);
  }
  // A batch at a time, since a unit is large until it has been adopted.
  constexpr size_t ManyUnits = 50;
  for (size_t First = 0; First < Unknown.size(); First += ManyUnits) {
    ArrayRef Batch = ArrayRef(Unknown).drop_front(First).take_front(ManyUnits);
    std::vector<std::optional<Unit>> Parsed(Batch.size());
    forEachIndex(Batch.size(), ManyUnits, [&](size_t I) {
      Parsed[I] = prepareUnit(Records[Batch[I]], InModules[Batch[I]]);
    });
    for (auto [Number, New] : zip_equal(Batch, Parsed))
      if (New)
        UnitsByHash[Keys[Number]] = adopt(std::move(*New));
  }

  std::vector<Unit *> Result;
  Result.reserve(Keys.size());
  for (std::pair<uint64_t, Index> Key : Keys)
    Result.push_back(UnitsByHash[Key]);
  return Result;
}

Unit *Catalog::adopt(Unit New) {
  std::vector<trace::FunctionInfo> Infos =
      std::exchange(New.Info.Functions, {});
  Unit &Kept = Graphs->Units.emplace_back(std::move(New));
  for (auto [Symbol, Name] : Kept.Info.SourceNames)
    SourceNames.try_emplace(Symbol, Name);
  for (auto [B, Info] : zip_equal(Kept.Bodies, Infos)) {
    B.InUnit = &Kept;
    addFunction(B, Info);
    if (B.HasGraph)
      addGraph(B);
    if (B.HasGraph ||
        any_of(Info.Locations, std::mem_fn(&trace::Location::InlinedAt)))
      addPlaces(B, Info);
    placeSites(B, Info);
  }
  return &Kept;
}

void Catalog::addGraph(Body &B) {
  Metric &Cycles = Out.Metrics[metric::Cycles];
  Cycles.IsPresent = Cycles.HasLines = true;
  Out.FunctionOfBody.push_back(B.Function);
  if (Graphs->HasFlows) {
    B.FirstGauge = Graphs->BodyOfGauge.size();
    Graphs->BodyOfGauge.resize(B.FirstGauge + B.Gauges.size(),
                               Graphs->Bodies.size());
  }
  Graphs->Bodies.push_back(&B);
}

void Catalog::addPlaces(Body &B, const trace::FunctionInfo &Info) {
  B.Places.reserve(Info.Locations.size() + 1);
  B.Places.push_back({positionOf(Info.File, Info.Line)});
  for (const trace::Location &L : Info.Locations) {
    B.Places.push_back({positionOf(L.File, L.Line)});
    if (L.InlinedName.empty())
      continue;
    auto [It, IsNew] = InlinedByAddress.try_emplace(L.InlinedName.data());
    if (IsNew)
      It->second = addInlinedName(L.InlinedName);
    B.Places.back().InlinedFrom = It->second;
  }
}

/// \p Known has the answers so far, by location.
Index Catalog::inlinedSiteOf(const Body &B, const trace::FunctionInfo &Info,
                             uint32_t Location, MutableArrayRef<Index> Known) {
  const Place &At = B.Places[Location];
  if (At.InlinedFrom != None && Known[Location] == None) {
    // The reader bounds the depth of inlining.
    Index Outer =
        inlinedSiteOf(B, Info, Info.location(Location).InlinedAt, Known);
    Known[Location] = Out.InlinedSites.size();
    Out.InlinedSites.push_back({At.Where, At.InlinedFrom, Outer});
  }
  return Known[Location];
}

void Catalog::placeSites(Body &B, const trace::FunctionInfo &Info) {
  SmallVector<Index, 64> Known(B.Places.size(), None);
  for (auto [Site, G] : zip_first(Info.Sites, B.Gauges)) {
    G.Kind = Site.Name == FOOTFALL_COUNT ? file::SiteKind::Indirect : Site.Kind;
    G.IsNamed = Site.Kind == file::SiteKind::Named;
    G.IsTail = Site.IsTail;
    G.Callee = Site.Callee;
    if (!Site.Location)
      continue;
    const trace::Location *Where = &Info.location(Site.Location);
    while (Where->InlinedAt)
      Where = &Info.location(Where->InlinedAt);
    G.At = {positionOf(Where->File, Where->Line),
            B.Places.empty() ? None
                             : inlinedSiteOf(B, Info, Site.Location, Known)};
  }
}

void Catalog::nameFiles() {
  std::optional<StringRef> Top;
  for (const Unit &U : Graphs->Units) {
    StringRef Directory = U.Info.Directory;
    // Code that was rewritten without debug information has none.
    if (Directory.empty())
      continue;
    if (!Top)
      Top = Directory;
    while (!isBelow(Directory, *Top) && !Top->empty())
      Top = sys::path::parent_path(*Top);
  }
  for (File &F : Out.Files)
    if (Top && Top->size() > 1 && F.Path != *Top && isBelow(F.Path, *Top))
      F.Name = F.Path.substr(Top->size() + 1);
}

void Catalog::finish() {
  forEachIndex(Out.Functions.size(), ManyNames, [&](size_t I) {
    Out.Functions[I].Name = nameOf(Out.Functions[I].Symbol);
  });
  forEachIndex(Out.InlinedNames.size(), ManyNames, [&](size_t I) {
    Out.InlinedNames[I] = names::sourceName(Out.InlinedNames[I]);
  });
  nameFiles();
  for (const Unit &U : Graphs->Units)
    for (auto [Path, Digest] : U.Info.Digests)
      if (auto It = Files.find(Path);
          It != Files.end() &&
          !is_contained(Out.Files[It->second].Digests, Digest))
        Out.Files[It->second].Digests.push_back(Digest.str());
  Out.Graphs = Graphs;
}

} // namespace footfall::profile
