// Turns the plans into names, source positions, call sites and flow graphs.
//
// Clang gives the MD5 of a source file only for DWARF 5. Otherwise the file is
// hashed here, moments after the compiler read it.

#include "unit/Metadata.h"
#include "plan/SourcePath.h"

#include "instrument/metadata/Digest.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace footfall::metadata;

namespace footfall::pass {
namespace {

constexpr StringLiteral RecordedDigests = "footfall.digests";

/// The pragma for that costs a header its checksum, as a #line directive would.
bool callsItselfSystemHeader(StringRef Path) {
  auto Text = MemoryBuffer::getFile(Path);
  return Text && (*Text)->getBuffer().contains(" system_header");
}

class FileTable {
public:
  explicit FileTable(StringSaver &Strings) : Strings(Strings) {}

  /// One path has one address.
  StringRef pathOf(const DIFile *File) {
    if (!File)
      return "";
    auto [It, IsNew] = Paths.try_emplace(File);
    if (IsNew) {
      auto Known = Digests.try_emplace(Strings.save(sourcePath(File))).first;
      if (Known->second.empty())
        Known->second = checksumOf(File);
      It->second = Known->first;
    }
    return It->second;
  }

  void addDigests(const Module &M, UnitInfo &To) {
    if (const NamedMDNode *Recorded = M.getNamedMetadata(RecordedDigests))
      return addRecorded(*Recorded, To);
    // The compiler has not read the source if its input is IR. Nor has it read
    // a file that a #line directive names, which then lacks the checksum that
    // the input has. Such a file has to be no newer than the input.
    const DIFile *Main = mainFile(M);
    const bool IsIR = M.getModuleIdentifier() != M.getSourceFileName();
    sys::TimePoint<> Compiled = IsIR || (Main && Main->getChecksum())
                                    ? modificationTime(M.getModuleIdentifier())
                                    : sys::TimePoint<>::max();
    for (auto &[Path, Digest] : Digests) {
      if (Digest.empty())
        Digest = digestFile(Path, Compiled);
      if (Digest == Outdated && !IsIR && callsItselfSystemHeader(Path))
        Digest = digestFile(Path, sys::TimePoint<>::max());
      if (!Digest.empty())
        To.Digests.emplace_back(Path, Strings.save(Digest));
    }
  }

private:
  void addRecorded(const NamedMDNode &Recorded, UnitInfo &To) const {
    for (const MDNode *Pair : Recorded.operands())
      if (StringRef Path = cast<MDString>(Pair->getOperand(0))->getString();
          Digests.contains(Path))
        To.Digests.emplace_back(
            Path, cast<MDString>(Pair->getOperand(1))->getString());
    // Many units include one header.
    sort(To.Digests);
    To.Digests.erase(std::unique(To.Digests.begin(), To.Digests.end()),
                     To.Digests.end());
  }

  static std::string checksumOf(const DIFile *File) {
    auto Checksum = File->getChecksum();
    std::string Bytes;
    return Checksum && Checksum->Kind == DIFile::CSK_MD5 &&
                   tryGetFromHex(Checksum->Value, Bytes)
               ? Bytes
               : "";
  }

  StringSaver &Strings;
  DenseMap<const DIFile *, StringRef> Paths;
  MapVector<StringRef, std::string> Digests;
};

uint32_t discriminatorOf(const DILocation *Where) {
  return Where ? Where->getBaseDiscriminator() : 0;
}

/// The source lines of one function, numbered from one. Each copy of an inlined
/// function has lines of its own, which point at the line of their call.
class LocationTable {
public:
  LocationTable(FileTable &Files, FunctionInfo &Out) : Files(Files), Out(Out) {}

  uint32_t numberOf(const DILocation *Where) {
    // Line zero is code that the optimiser merged from several lines. If it was
    // inlined, it still says that control is inside that call.
    if (!Where || (Where->getLine() == 0 && !Where->getInlinedAt()))
      return 0;
    const DILocation *Call = Where->getInlinedAt();
    uint32_t CallNumber = numberOf(Call);
    StringRef File = Files.pathOf(Where->getFile());
    auto [It, IsNew] = Numbers.try_emplace(
        {File.data(), Where->getLine(), Call}, Numbers.size() + 1);
    if (IsNew) {
      Out.Locations.push_back({File, Where->getLine(), CallNumber,
                               CallNumber ? inlinedName(*Where) : ""});
      Out.Notes.Scopes.push_back({Where->getScope()->getSubprogram()->getLine(),
                                  discriminatorOf(Call)});
    }
    return It->second;
  }

private:
  static StringRef inlinedName(const DILocation &Where) {
    const DISubprogram *Source = Where.getScope()->getSubprogram();
    return Source->getLinkageName().empty() ? Source->getName()
                                            : Source->getLinkageName();
  }

  FileTable &Files;
  FunctionInfo &Out;
  DenseMap<std::tuple<const char *, uint32_t, const DILocation *>, uint32_t>
      Numbers;
};

StringRef symbolOf(const GlobalValue &Value) {
  return GlobalValue::dropLLVMManglingEscape(Value.getName());
}

class Describer {
public:
  Describer(ArrayRef<FunctionPlan> Plans, StringSaver &Strings)
      : Plans(Plans), Strings(Strings), Files(Strings) {
    for (auto [Index, Plan] : enumerate(Plans))
      if (!Plan.IsPublic)
        PrivateIndices[Plan.F] = Index;
  }

  UnitInfo run(const Module &M) {
    UnitInfo Unit;
    Unit.Source = Source = Strings.save(sourcePath(M));
    if (const DIFile *Main = mainFile(M))
      Unit.Directory = Main->getDirectory();
    if (const NamedMDNode *Idents = M.getNamedMetadata("llvm.ident");
        Idents && Idents->getNumOperands())
      Unit.Compiler =
          cast<MDString>(Idents->getOperand(0)->getOperand(0))->getString();
    for (const GlobalIFunc &IFunc : M.ifuncs())
      Unit.IFuncs.push_back(symbolOf(IFunc));
    for (const GlobalAlias &Alias : M.aliases())
      Aliases[Alias.getAliaseeObject()].push_back(symbolOf(Alias));
    if (Plans.front().IsLight)
      for (const GlobalIFunc &IFunc : M.ifuncs())
        addChoices(IFunc);
    for (const FunctionPlan &Plan : Plans)
      describe(Plan, Unit.Functions.emplace_back());
    Files.addDigests(M, Unit);
    return Unit;
  }

private:
  /// A light function does not know which site called it. So each that an
  /// ifunc may stand for gets its name, and the one that ran is the callee.
  void addChoices(const GlobalIFunc &IFunc) {
    const Function *Resolver = IFunc.getResolverFunction();
    if (!Resolver)
      return;
    for (const Instruction &I : instructions(*Resolver))
      for (const Value *Operand : I.operands())
        if (const auto *Choice = dyn_cast<Function>(Operand);
            Choice && !isa<CallBase>(I))
          Aliases[Choice].push_back(symbolOf(IFunc));
  }

  void describe(const FunctionPlan &Plan, FunctionInfo &Out) {
    Out.Symbol = symbolOf(*Plan.F);
    Out.Flags =
        (Plan.F->hasLocalLinkage() ? file::LocalName : 0) |
        (Plan.IsPublic ? file::CountsEntries : 0) |
        (Plan.Edges.empty() ? 0 : file::HasFlowGraph | file::PricesLibraries) |
        (Plan.HasTimeline ? file::HasTimeline : 0) |
        (Plan.IsLight ? file::MarksTailCalls : 0);
    if (const DISubprogram *Source = Plan.F->getSubprogram()) {
      Out.File = Files.pathOf(Source->getFile());
      Out.Line = Source->getLine();
    }
    Out.Aliases = Aliases.lookup(Plan.F);
    if (std::optional<Provenance> From = provenanceOf(*Plan.F))
      restoreIdentity(*From, Out);

    // The graph numbers the locations, in the order of the code.
    LocationTable Locations(Files, Out);
    for (const FlowEdge &Edge : Plan.Edges)
      addEdge(Edge, Locations, Out);
    for (const CallSite &Call : Plan.Sites) {
      Out.Sites.emplace_back(siteFor(Call, Locations)).IsTail = Call.IsTail;
      Out.Notes.SiteDiscriminators.push_back(
          discriminatorOf(Call.Call->getDebugLoc().get()));
    }
    Out.Notes.Remarks = Plan.Remarks;
  }

  void restoreIdentity(Provenance From, FunctionInfo &Out) const {
    if (Out.Symbol != From.Symbol)
      Out.Aliases.push_back(std::exchange(Out.Symbol, From.Symbol));
    Out.Flags &= ~file::LocalName;
    if (From.Source.empty())
      return;
    Out.Source = From.Source;
    Out.Flags |=
        file::LocalName | (From.Source == Source ? 0 : file::DefinedElsewhere);
  }

  /// A callee with probes has the linker's name as an alias.
  static StringRef nameOf(const CallSite &Call) {
    const Function *Callee = Call.Call->getCalledFunction();
    std::optional<Provenance> From =
        Callee ? provenanceOf(*Callee) : std::nullopt;
    return From && !From->IsSelected ? From->Symbol : Call.Target;
  }

  Site siteFor(const CallSite &Call, LocationTable &Locations) const {
    uint32_t Where = Locations.numberOf(Call.Call->getDebugLoc().get());
    if (Call.Target.empty())
      return {file::SiteKind::Indirect, Where};
    auto Private = PrivateIndices.find(Call.Call->getCalledOperand());
    if (Private == PrivateIndices.end())
      return {file::SiteKind::Named, Where, nameOf(Call)};
    return {file::SiteKind::Private, Where, "", Private->second};
  }

  static void addEdge(const FlowEdge &Edge, LocationTable &Locations,
                      FunctionInfo &Out) {
    SmallMapVector<uint32_t, uint64_t, 8> Costs;
    std::vector<CompilerNotes::Mark> &Marks = Out.Notes.Marks.emplace_back();
    SmallDenseSet<std::tuple<uint32_t, uint32_t>, 16> Marked;
    for (auto [Where, Cycles] : Edge.Costs) {
      uint32_t Location = Locations.numberOf(Where);
      Costs[Location] += Cycles;
      if (Location && Where->getLine() &&
          Marked.insert({Location, Where->getDiscriminator()}).second)
        Marks.push_back(
            {Location, discriminatorOf(Where), Where->getDuplicationFactor()});
    }
    Out.Edges.push_back({Edge.From, Edge.To, Edge.Kind, Edge.Source,
                         static_cast<uint32_t>(Out.Costs.size()),
                         static_cast<uint32_t>(Costs.size())});
    for (auto [Location, Cycles] : Costs)
      Out.Costs.push_back({Location, Cycles});
  }

  ArrayRef<FunctionPlan> Plans;
  StringSaver &Strings;
  FileTable Files;
  StringRef Source;
  DenseMap<const Value *, uint32_t> PrivateIndices;
  DenseMap<const GlobalObject *, std::vector<StringRef>> Aliases;
};

} // namespace

UnitInfo describeUnit(const Module &M, ArrayRef<FunctionPlan> Plans,
                      StringSaver &Strings) {
  return Describer(Plans, Strings).run(M);
}

void recordDigests(Module &M) {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  FileTable Files(Strings);
  for (const Function &F : M) {
    if (const DISubprogram *Source = F.getSubprogram())
      Files.pathOf(Source->getFile());
    for (const Instruction &I : instructions(F))
      for (const DILocation *At = I.getDebugLoc().get(); At;
           At = At->getInlinedAt())
        Files.pathOf(At->getFile());
  }
  UnitInfo Found;
  Files.addDigests(M, Found);
  LLVMContext &Context = M.getContext();
  NamedMDNode *Recorded = M.getOrInsertNamedMetadata(RecordedDigests);
  for (auto [Path, Digest] : Found.Digests)
    Recorded->addOperand(
        MDNode::get(Context, {MDString::get(Context, Path),
                              MDString::get(Context, Digest)}));
}

} // namespace footfall::pass
