// A stack that is in the runtime's own code is left out. The keeper does that
// for the shared runtime, but cannot tell a static one from the program.

#include "profile/addresses/Stacks.h"
#include "names/Addresses.h"
#include "names/SourceNames.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::trace::findRecord;
using footfall::trace::Id;

namespace footfall::profile {

/// Without what compilers add for a part of a function, or for a copy of it
/// that another unit can call.
static StringRef stemOf(StringRef Symbol) {
  return names::beforeSuffix(names::beforeSuffix(Symbol, ".cold"),
                             names::ExportMark);
}

static bool isProfilers(StringRef Symbol) {
  return Symbol.starts_with("__footfall_") || Symbol.starts_with("footfall_") ||
         Symbol.starts_with("_ZN8footfall2rt");
}

class SampledStacks::SetAdder {
public:
  SetAdder(SampledStacks &To, Placement &Nodes, const trace::CodeFacts &Facts,
           Catalog &Program, Profile &Out)
      : To(To), Nodes(Nodes), Sampled(Nodes.file().Sampled), Facts(Facts),
        Program(Program), Out(Out) {}

  void run() {
    for (const trace::Binary &B : Sampled.Binaries)
      addBinary(B);
    for (const trace::Routine &R : Sampled.Routines)
      if (Index In = R.IsImport ? binaryOf(R) : None; In != None)
        To.Imports[{In, R.Offset}].insert(To.Strings.save(R.Name));
    if (!Nodes.file().Run.Addresses.hasSamples())
      return;
    ++To.NumSets[Time];
    for (const trace::SampledEvent &E : Sampled.Events)
      addEvent(E);
    for (const trace::Hit &H : Sampled.Hits)
      addHit(H);
    for (const std::string &Note : Facts.Notes)
      if (Facts.HasInstructions && !is_contained(Out.Notes, Note))
        Out.Notes.push_back(Note);
    To.HasLostProbes |= Facts.HasLostProbes;
  }

  Paths addPaths() {
    Paths Result;
    for (const trace::Sample &S : Nodes.file().Samples)
      if (std::vector Stack = Sampled.stackFrom(S.Frame); !Stack.empty())
        Result[S.Self] = framesOf(Stack).value_or(std::vector<Index>());
    return Result;
  }

private:
  /// Nothing for a stack that is in the profiler.
  std::optional<std::vector<Index>>
  framesOf(ArrayRef<const trace::Address *> Stack) {
    std::vector<Index> Result;
    for (const trace::Address *A : Stack) {
      SmallVector<Index, 1> &Numbers = Frames[A->Self];
      if (Numbers.empty())
        addFrames(*A, Numbers);
      append_range(Result, Numbers);
      if (isProfilers(To.Frames[Result.back()].Symbol))
        return std::nullopt;
    }
    return Result;
  }

  /// A stripped file still has the names of its light functions.
  StringRef nameOf(const trace::Routine &R) {
    StringRef Name = nameOf(R.Self, R.Name);
    Index In = Name.empty() && Nodes.file().Run.IsLight ? binaryOf(R) : None;
    const Body *Code =
        In == None
            ? nullptr
            : Nodes.lightBodies().startingAt(Out.Binaries[In].Module, R.Offset);
    return Code ? To.Strings.save(Out.Functions[Code->Function].Symbol) : Name;
  }

  void addBinary(const trace::Binary &B) {
    auto [It, IsNew] = To.Binaries.try_emplace(
        {B.Path, B.BuildId, B.Fingerprint}, Out.Binaries.size());
    if (IsNew)
      Out.Binaries.push_back({B.Path, toHex(B.BuildId, /*LowerCase=*/true),
                              B.Fingerprint, Nodes.file().Run.StartNs, None});
    Index &Module = Out.Binaries[It->second].Module;
    Module = Module == None ? Nodes.moduleFor(B.Module) : Module;
    if (Module != None && Facts.HasInstructions &&
        Facts.WithLines.contains(B.Self))
      Out.Modules[Module].HasTimedLines = true;
    Binaries[B.Self] = It->second;
  }

  void addEvent(const trace::SampledEvent &E) {
    Index Number = find(drop_begin(To.Events), E.Name) - To.Events.begin();
    if (Number == To.Events.size()) {
      To.Events.push_back(E.Name);
      To.NumSets.push_back(0);
    }
    ++To.NumSets[Number];
    Events[E.Self] = Number;
  }

  Index binaryOf(const trace::Routine &R) const {
    auto It = Binaries.find(R.Binary);
    return It == Binaries.end() ? None : It->second;
  }

  StringRef nameOf(Id Record, StringRef Known) {
    auto It = Facts.Names.find(Record);
    return To.Strings.save(
        stemOf(It == Facts.Names.end() ? Known : StringRef(It->second)));
  }

  using Instruction = trace::CodeFacts::Instruction;
  using Chain = ArrayRef<trace::SourceFrame>;

  const Instruction *lookUp(const std::map<Id, Instruction> &Among,
                            Id Address) const {
    auto It = Among.find(Address);
    return It != Among.end() &&
                   (Facts.HasInstructions || Facts.Telling.contains(Address))
               ? &It->second
               : nullptr;
  }

  /// The lines of the innermost function that has probes of its own.
  static Chain innermostOf(Chain All) {
    return All.take_front(
        find_if(All, std::mem_fn(&trace::SourceFrame::IsCalled)) - All.begin() +
        1);
  }

  Point pointAt(const SampledFrame &In, const Instruction &I, Chain Lines) {
    auto [It, IsNew] = To.Instructions.try_emplace({In.Binary, I.Offset},
                                                   Out.Instructions.size());
    if (IsNew)
      Out.Instructions.push_back({In.Binary, I.Offset, In.Start});
    return {I.IsProbe ? CallSite() : Program.siteOf(Lines), It->second};
  }

  /// There is more than one where the linker has inlined a call that has
  /// probes.
  void addFrames(const trace::Address &A, SmallVectorImpl<Index> &Numbers) {
    const trace::Routine *In = findRecord(Sampled.Routines, A.Routine),
                         *Callee = findRecord(Sampled.Routines, A.Callee);
    StringRef Host = In ? nameOf(*In) : nameOf(A.Self, "");
    SampledFrame New{Host, Callee ? nameOf(*Callee) : "",
                     In ? binaryOf(*In) : None, In ? In->Offset : 0};
    New.Callee.consume_back(StubSuffix);
    New.IsTelling = Facts.Telling.contains(A.Self);
    auto SymbolOf = [&](Chain Lines) {
      return Lines.empty() || !Lines.back().IsCalled
                 ? Host
                 : To.Strings.save(stemOf(Lines.back().InlinedName));
    };
    const Instruction *At =
        New.Binary == None ? nullptr : lookUp(Facts.Instructions, A.Self);
    const Instruction *Stall = At ? lookUp(Facts.Stalls, A.Self) : nullptr;
    for (Chain Rest = At ? Chain(At->Frames) : Chain();
         Numbers.empty() || !Rest.empty(); Stall = nullptr) {
      Chain Lines = innermostOf(Rest);
      Rest = Rest.drop_front(Lines.size());
      New.Symbol = SymbolOf(Lines);
      New.At = At ? pointAt(New, *At, Lines) : Point();
      New.Blamed = Stall && SymbolOf(innermostOf(Stall->Frames)) == New.Symbol
                       ? pointAt(New, *Stall, innermostOf(Stall->Frames))
                       : New.At;
      Numbers.push_back(To.Frames.size());
      To.Frames.push_back(New);
      New.Callee = New.Symbol;
    }
  }

  void addHit(const trace::Hit &H) {
    auto Event = Events.find(H.Event);
    if (Event == Events.end())
      return;
    const trace::Node *N = Nodes.findNode(H.Node);
    SampledStack New{Nodes.threadOf(H.Thread),
                     Event->second,
                     H.IsInKernel,
                     H.Count,
                     H.Amount,
                     Nodes.isPlaced(N) ? Nodes.calleeAt(*N, H.Slot) : None};
    if (std::optional Found = framesOf(Sampled.stackOf(H))) {
      New.Frames = std::move(*Found);
      New.IsInProbe =
          !H.Event && !H.IsInKernel && Facts.InProbes.contains(H.Address);
      To.Stacks.push_back(std::move(New));
    }
  }

  SampledStacks &To;
  Placement &Nodes;
  const trace::SampledAddresses &Sampled;
  const trace::CodeFacts &Facts;
  Catalog &Program;
  Profile &Out;
  std::map<Id, Index> Binaries, Events{{0, Time}};
  /// By address.
  std::map<Id, SmallVector<Index, 1>> Frames;
};

StringRef withoutMinorVersion(StringRef Path) {
  size_t At = Path.rfind(".so.");
  return At == StringRef::npos || Path.find('/', At) != StringRef::npos
             ? Path
             : Path.take_front(Path.find('.', At + 4));
}

std::string addressNameOf(const SampledFrame &F, const Profile &P) {
  const Binary &In = P.Binaries[F.Binary];
  return names::nameForAddress(In.Module == None
                                   ? withoutMinorVersion(In.Path)
                                   : StringRef(P.Modules[In.Module].Path),
                               F.Start);
}

SmallVector<Index> SampledStacks::targetsFor(const SampledFrame &F,
                                             const Profile &P,
                                             const Catalog &Program) const {
  if (F.Binary == None)
    return {Program.findTarget(UnknownCode)};
  StringRef Symbol = F.Symbol;
  Symbol.consume_back(StubSuffix);
  SmallVector<Index> Targets{Program.findTarget(Symbol),
                             Program.findTarget(addressNameOf(F, P))};
  if (auto It = Imports.find({F.Binary, F.Start}); It != Imports.end())
    for (StringRef Name : It->second)
      Targets.push_back(Program.findTarget(Name));
  return Targets;
}

SampledStacks::Paths SampledStacks::add(Placement &Nodes,
                                        const trace::CodeFacts &Facts,
                                        Catalog &Program, Profile &Out) {
  HasInstructions |= Facts.HasInstructions;
  SetAdder Adder(*this, Nodes, Facts, Program, Out);
  Adder.run();
  return Adder.addPaths();
}

} // namespace footfall::profile
