// A function is one symbol in one module, and for a static function one source
// file too. So the copies of an inline function are one function, and so are
// its bodies in two builds of a program.

#include "profile/Catalog.h"
#include "names/SourceNames.h"
#include "profile/LineCounts.h"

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

std::string keyFor(Index Module, StringRef Symbol, StringRef Source) {
  return (Twine(Module) + " " + Symbol + " " + Source).str();
}

bool prepareFlow(Body &B) {
  const trace::FunctionInfo &Info = *B.Info;
  if (Info.Edges.empty())
    return true;
  B.Solver = FlowSolver::create(Info.Edges);
  if (!B.Solver)
    return false;
  std::vector<uint64_t> Costs;
  for (auto [I, E] : enumerate(Info.Edges)) {
    Costs.push_back(0);
    for (const trace::Cost &C : Info.costsOf(E))
      Costs.back() += C.Cycles;
    if (E.Source == file::EdgeSource::Entry)
      B.EntryEdges.push_back(I);
    else if (E.Source == file::EdgeSource::Site)
      B.SiteEdges.push_back(I);
    else if (E.Source == file::EdgeSource::Counter)
      B.CounterEdges.push_back(I);
  }
  B.Weights = B.Solver->weigh(Costs);
  B.Sums.resize(Costs.size());
  return true;
}

bool hasRun(const Body &B) {
  return any_of(B.Sums, [](uint64_t Sum) { return Sum != 0; });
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
    It->second = intern(Files, Path, Out.Files,
                        [&] { return File{Path.str(), Path.str()}; });
  return {It->second, Line};
}

std::string Catalog::nameOf(StringRef Symbol) const {
  auto Given = SourceNames.find(Symbol);
  return Given == SourceNames.end() ? names::sourceName(Symbol)
                                    : Given->second.str();
}

Index Catalog::addFunction(const trace::UnitInfo &Unit,
                           const trace::FunctionInfo &Info, Index Module) {
  std::string Key = keyFor(Module, Info.Symbol,
                           (Info.Flags & file::LocalName) ? Unit.Source : "");
  Index Result = intern(Functions, Key, Out.Functions, [&] {
    return Function{Info.Symbol.str(), nameOf(Info.Symbol), Module,
                    positionOf(Info.File, Info.Line), /*IsInstrumented=*/true};
  });
  Out.Functions[Result].HasCycles |= !Info.Edges.empty();
  return Result;
}

Body *Catalog::findBody(const Unit &From, StringRef Symbol) const {
  for (StringRef Source : {From.Info->Source, StringRef()})
    if (auto It = Functions.find(keyFor(From.Module, Symbol, Source));
        It != Functions.end())
      return FirstBodies.lookup(It->second);
  return nullptr;
}

Index Catalog::addTarget(StringRef Symbol, Index Module) {
  Index Result = intern(Targets, Symbol, Out.Functions,
                        [&] { return Function{Symbol.str(), nameOf(Symbol)}; });
  if (Module != None)
    Out.Functions[Result].Module = Module;
  return Result;
}

Unit *Catalog::addUnit(StringRef Metadata, Index Module) {
  auto [It, IsNew] = UnitsByHash.try_emplace({xxh3_64bits(Metadata), Module});
  if (!IsNew)
    return It->second;
  Unit New{trace::parseUnit(Metadata), {}, Module};
  if (!New.Info)
    return nullptr;
  for (const trace::FunctionInfo &Info : New.Info->Functions)
    if (!prepareFlow(New.Bodies.emplace_back(Body{&Info, None})))
      return nullptr;
  for (auto [Symbol, Name] : New.Info->SourceNames)
    SourceNames.try_emplace(Symbol, Name);
  for (Body &B : New.Bodies) {
    B.Function = addFunction(*New.Info, *B.Info, Module);
    FirstBodies.try_emplace(B.Function, &B);
    Out.HasCycles |= B.Solver.has_value();
  }
  return It->second = &Units.emplace_back(std::move(New));
}

void Catalog::addLines(Body &B) {
  if (!B.Solver)
    return;
  B.Solver->solve(B.Sums);
  for (const LineCount &L : countLines(*B.Info, B.Sums)) {
    StringRef Name = L.Where.InlinedName;
    Index InlinedFrom =
        Name.empty() ? None : intern(InlinedNames, Name, Out.InlinedNames, [&] {
          return names::sourceName(Name);
        });
    Position Where = positionOf(L.Where.File, L.Where.Line);
    if (Where.File != None)
      Out.Lines.push_back(
          {B.Function, Where, InlinedFrom, L.Count, L.Cycles, L.IsPartial});
  }
}

void Catalog::nameFiles() {
  std::optional<StringRef> Top;
  for (const Unit &U : Units) {
    StringRef Directory = U.Info->Directory;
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
  // The linker drops all but one copy of an inline function. Lines that only
  // the others have must not show as never run.
  std::vector<bool> HasLines(Out.Functions.size());
  std::vector<Body *> Idle;
  for (Unit &U : Units)
    for (Body &B : U.Bodies) {
      if (!hasRun(B)) {
        Idle.push_back(&B);
        continue;
      }
      HasLines[B.Function] = true;
      addLines(B);
    }
  for (Body *B : Idle)
    if (B->Solver && !HasLines[B->Function]) {
      HasLines[B->Function] = true;
      addLines(*B);
    }
  nameFiles();
}

} // namespace footfall::profile
