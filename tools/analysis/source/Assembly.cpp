// A function's code is that of its symbol, and any in which its samples fell: a
// version of an ifunc, or a helper that has no name. Its figures are those of
// the spots there, so they follow the filters.

#include "analysis/source/Assembly.h"
#include "analysis/totals/Lookup.h"
#include "code/Binary.h"
#include "names/SourceNames.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using profile::Position;

class Lister {
public:
  Lister(const Profile &P, Index Function)
      : P(P), Function(Function), Own(P.Functions[Function]) {}

  Expected<AssemblyListing> run() {
    if (Own.Module == None)
      return createStringError("the profile does not say which file '" +
                               Own.Name + "' is in");
    if (Error E = open())
      return E;
    findParts();
    if (Starts.empty())
      return createStringError(Out.Path + " has no symbol for '" + Own.Name +
                               "'");
    for (const profile::Spot &S : P.Spots)
      if (const profile::Instruction *At = instructionOf(S);
          At && Starts.contains(At->Start))
        Sampled[At->At].at(S.Of) += S.Value;
    forEachLine(P, {.Functions = Function, .HasBranches = false},
                [&](const profile::Line &L) { Lines[L.Where].add(L); });
    for (uint64_t Start : Starts)
      for (const code::Instruction &I : Code->disassemble(Start))
        add(I);
    countCalls();
    return std::move(Out);
  }

private:
  /// Of several builds at one path, only one can still be there.
  Error open() {
    const profile::Module &M = P.Modules[Own.Module];
    bool WasSampled = false;
    for (auto [I, B] : enumerate(P.Binaries)) {
      WasSampled |= B.Module == Own.Module;
      if (B.Module != Own.Module ||
          !(Code = code::Binary::open(
                {B.Path, B.BuildId, B.Fingerprint, B.StartNs})))
        continue;
      Binary = I;
      Out.Path = B.Path;
      return Error::success();
    }
    Out.Path = M.Path;
    if (!WasSampled)
      Code = code::Binary::open({M.Path, M.BuildId, {}, P.Sets[0].Run.StartNs});
    return Code ? Error::success()
                : createStringError(M.Path +
                                    " has changed or gone since the run, "
                                    "so its instructions cannot be shown");
  }

  const profile::Instruction *instructionOf(const profile::Spot &S) const {
    return S.Instruction != None &&
                   P.Instructions[S.Instruction].Binary == Binary
               ? &P.Instructions[S.Instruction]
               : nullptr;
  }

  void findParts() {
    std::vector<code::Address> Named = Code->partsOf(Own.Symbol);
    // Static functions can share a name.
    auto IsAnothers = [&](code::Address Start) {
      auto Chain = Code->linesOf(Start);
      return Own.Start.File != None && !Chain.empty() &&
             Chain.back().File != P.Files[Own.Start.File].Path;
    };
    if (Named.size() > 1 && !all_of(Named, IsAnothers))
      erase_if(Named, IsAnothers);
    Starts.insert(Named.begin(), Named.end());
    for (const profile::Spot &S : P.Spots)
      if (const profile::Instruction *At = instructionOf(S);
          At && P.Contexts[S.Context].Function == Function)
        Starts.insert(At->Start);
  }

  /// In the listing's files, and in the profile's.
  std::pair<Index, Index> fileOf(StringRef Path) {
    auto [It, IsNew] = Files.try_emplace(Path);
    if (IsNew) {
      auto Known = find_if(P.Files, [&](auto &F) { return F.Path == Path; });
      It->second = {Out.Files.size(),
                    Known == P.Files.end() ? None : Known - P.Files.begin()};
      Out.Files.push_back(Known == P.Files.end()
                              ? profile::File{Path.str(), Path.str()}
                              : *Known);
    }
    return It->second;
  }

  void beginRun(ArrayRef<metadata::Location> Chain) {
    AssemblyRun New;
    if (!Chain.empty()) {
      auto [File, InProfile] = fileOf(Chain.front().File);
      New = {File, Chain.front().Line,
             names::sourceName(Chain.front().InlinedName)};
      if (auto It = Lines.find({InProfile, New.Line}); It != Lines.end())
        New.Whole = It->second;
    }
    auto Key = [](const AssemblyRun &R) {
      return std::tie(R.File, R.Line, R.InlinedFrom);
    };
    if (Out.Runs.empty() || Key(Out.Runs.back()) != Key(New))
      Out.Runs.push_back(std::move(New));
  }

  void add(const code::Instruction &I) {
    AssemblyInstruction New{I.At, I.Text,
                            I.Target ? Code->labelFor(I.Target) : "",
                            Code->isProbe(I)};
    for (const Values &Part : make_second_range(make_range(
             Sampled.lower_bound(I.At), Sampled.lower_bound(I.At + I.Size))))
      New.Own.Self += Part;
    // Where their time is left out, what is sampled there is the instruction's
    // before.
    if (New.IsProbe && P.ProbeRatio <= 0)
      Out.Probes.Self += New.Own.Self;
    SmallVector<metadata::Location> Chain = Code->linesOf(I.At);
    beginRun(Chain);
    std::vector<AssemblyInstruction> &Run = Out.Runs.back().Instructions;
    if (StringRef Callee = New.Label; !New.IsProbe && !Callee.empty() &&
                                      !Chain.empty() &&
                                      (StringRef(I.Text).starts_with("call") ||
                                       StringRef(I.Text).starts_with("jmp"))) {
      Callee.consume_back(metadata::StubSuffix);
      CallsAt[{{fileOf(Chain.back().File).second, Chain.back().Line},
               Callee.str()}]
          .emplace_back(Out.Runs.size() - 1, Run.size());
    }
    New.Label = names::sourceName(New.Label);
    Run.push_back(std::move(New));
  }

  void countCalls() {
    for (const Arc &A : buildCallGraph(P, Detail::BySite)) {
      if (A.Caller != Function || !hasCallsTo(P, A.Callee))
        continue;
      auto It = CallsAt.find({A.Site, P.Functions[A.Callee].Symbol});
      if (It == CallsAt.end() || It->second.size() != 1)
        continue;
      auto [Run, Number] = It->second.front();
      std::optional<uint64_t> &Calls = Out.Runs[Run].Instructions[Number].Calls;
      Calls = Calls.value_or(0) + A.calls();
    }
  }

  const Profile &P;
  const Index Function;
  const profile::Function &Own;
  std::unique_ptr<code::Binary> Code;
  Index Binary = None;
  AssemblyListing Out;
  std::set<uint64_t> Starts;
  /// By address.
  std::map<uint64_t, Values> Sampled;
  LineMap Lines;
  StringMap<std::pair<Index, Index>> Files;
  /// By site and callee: each call's run, and its place there.
  std::map<std::pair<Position, std::string>,
           std::vector<std::pair<size_t, size_t>>>
      CallsAt;
};

} // namespace

Expected<AssemblyListing> listAssembly(const Profile &P, Index Function) {
  if (!P.hasProbes())
    return createStringError("an imported file has no instructions");
  return Lister(P, Function).run();
}

Expected<std::vector<Index>>
findAssemblyFunctions(const Profile &P, const Flat &Figures, StringRef Query) {
  std::vector<Index> Named = findFunctions(P, Query, &Figures),
                     Inlined = findInlined(P, Query);
  if (Named.empty() && Inlined.empty())
    return noMatch(P, "function", Query);
  SetVector<Index> Found;
  for (Index F : Named)
    if (!P.Functions[F].IsInlined && Figures.Rows[F].Ran)
      Found.insert(F);
  for (const profile::Context &C : P.Contexts) {
    if (C.Function == None || !P.Functions[C.Function].IsInlined ||
        !is_contained(Named, C.Function))
      continue;
    const profile::Context *Host = &C;
    while (P.Functions[Host->Function].IsInlined)
      Host = &P.Contexts[Host->Parent];
    Found.insert(Host->Function);
  }
  if (Found.empty())
    forEachLine(P, {.HasBranches = false}, [&](const profile::Line &L) {
      if (is_contained(Inlined, L.InlinedFrom) && Figures.Rows[L.Function].Ran)
        Found.insert(L.Function);
    });
  if (Found.empty())
    Found.insert(Named.begin(), Named.end());
  if (Found.empty())
    return createStringError("no code of '" + Query + "' was seen to run");
  std::vector<Index> Result(Found.begin(), Found.end());
  sortByRank(Result, [&](Index F) {
    return rankOf(Figures.Rows[F], {P.mainMetric()});
  });
  return Result;
}

} // namespace footfall::analysis
