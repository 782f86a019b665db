// Functions are grouped by source file, which tells static functions of one
// name apart. A large group is cut up, because the runtime copies a whole unit
// into the profile when any of it runs.

#include "rewrite/describe/Units.h"
#include "instrument/metadata/CodeFlags.h"
#include "instrument/metadata/Packer.h"
#include "rewrite/describe/Costs.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

constexpr size_t MostFunctionsInUnit = 256;
constexpr int CompressionLevel = 5;

uint32_t hashOf(StringRef Name) {
  return abi::hashName(Name.data(), Name.size());
}

class UnitBuilder {
public:
  UnitBuilder(const Module &M, const Identities &Known, Sources &Debug)
      : M(M), Known(Known), Debug(Debug) {}

  std::string run(ArrayRef<const Plan *> Members) {
    for (const Plan *P : Members)
      Listed.insert({P->F, Listed.size()});
    for (const Plan *P : Members)
      add(*P);
    // A callee that never needs a node never has its own unit copied.
    for (const auto &[F, Number] : drop_begin(Listed, Members.size())) {
      metadata::FunctionInfo &Out = introduce(*F);
      Out.Flags |= file::DefinedElsewhere;
      Out.Source = Known.originOf(*F).MainFile;
    }
    return packUnit(Parts, Info, CompressionLevel);
  }

private:
  metadata::FunctionInfo &introduce(const Function &F) {
    metadata::FunctionInfo &Out = Info.Functions.emplace_back();
    Out.Symbol = F.symbol();
    Out.File = Known.originOf(F).File;
    Out.Line = Known.originOf(F).Line;
    Out.Flags =
        (!F.Symbols.empty() && F.Symbols[0]->IsLocal ? file::LocalName : 0) |
        (F.IsPublic ? file::CountsEntries : 0);
    addName(F.symbol(), [&] { return Known.nameOf(F); });
    addDigest(Out.File);
    return Out;
  }

  void add(const Plan &P) {
    const Function &F = *P.F;
    const Origin &From = Known.originOf(F);
    Info.Source = From.MainFile;
    Info.Directory = From.Directory;
    if (!std::exchange(Info.IsRewritten, true))
      addBuild(From.Producer);
    metadata::FunctionInfo &Out = introduce(F);
    Out.Flags |=
        (P.HasTimeline ? file::HasTimeline : 0) |
        (P.Edges.empty() ? 0 : file::HasFlowGraph | file::PricesLibraries);
    addAliases(F, Out);

    Parts.Descriptors.push_back(
        {static_cast<uint32_t>(Parts.Descriptors.size()),
         abi::Function::Public | abi::Function::Rewritten |
             (F.IsPublic ? abi::Function::CountsEntries : 0U) |
             (P.HasTimeline ? abi::Function::HasTimeline : 0U),
         hashOf(Out.Symbol),
         hashOf(Out.Aliases.empty() ? Out.Symbol : Out.Aliases[0]),
         static_cast<uint32_t>(Parts.SiteWords.size()),
         static_cast<uint16_t>(P.Sites.size()),
         static_cast<uint16_t>(P.Counters.size())});
    Debug.beginFunction(F.entry());
    for (const CallSite &Site : P.Sites)
      addSite(F, Site, Out);
    if (P.Edges.empty())
      Out.Locations = Debug.locations();
    else
      addEdges(P, Out);
    if (!Out.Edges.empty() && !Out.Locations.empty())
      Parts.Flags |= abi::Unit::HasBlocks;
    for (const metadata::Location &L : Out.Locations)
      addDigest(L.File);
  }

  void addBuild(StringRef Producer) {
    Info.Compiler = Producer.take_front(Producer.find(" -"));
    std::vector<std::string> Words;
    for (StringRef Word : split(Producer.substr(Info.Compiler.size()), ' '))
      Words.push_back(Word.str());
    if (Info.Compiler != Producer)
      Info.Flags = M.save(metadata::codeFlags(Words));
  }

  /// Only exported names can be called by.
  void addAliases(const Function &F, metadata::FunctionInfo &Out) {
    for (const Symbol *S : F.Symbols)
      if (S->IsExported && S->Type == ELF::STT_GNU_IFUNC)
        Info.IFuncs.push_back(S->Name);
      else if (S->IsExported && S->Name != Out.Symbol &&
               !is_contained(Out.Aliases, S->Name))
        Out.Aliases.push_back(S->Name);
  }

  void addDigest(StringRef Path) {
    if (!Digested.insert(Path.data()).second)
      return;
    if (StringRef Digest = Debug.digestOf(Path); !Digest.empty())
      Info.Digests.emplace_back(Path, Digest);
  }

  void addName(StringRef Symbol, function_ref<std::string()> Find) {
    if (Symbol.starts_with("_Z") || !Named.insert(Symbol).second)
      return;
    if (std::string Name = Find(); Name != names::sourceName(Symbol))
      Info.SourceNames.emplace_back(Symbol, M.save(Name));
  }

  void addSite(const Function &F, const CallSite &Site,
               metadata::FunctionInfo &Out) {
    const Callee &To = Site.To;
    Out.Sites.push_back({To.Kind == Callee::Indirect ? file::SiteKind::Indirect
                                                     : file::SiteKind::Named,
                         Debug.locationOf(F.Code[Site.Instruction].At),
                         To.Name});
    if (Site.TakesShortcut) {
      Out.Sites.back().Kind = file::SiteKind::Private;
      Out.Sites.back().Callee =
          Listed.insert({To.Known, Listed.size()}).first->second;
    }
    Parts.SiteWords.push_back(Site.word());
    addName(To.Name, [&] {
      return To.Known ? Known.nameOf(*To.Known) : Known.nameOf(To.Name);
    });
  }

  void addEdges(const Plan &P, metadata::FunctionInfo &Out) {
    Costs Code(*P.F, Debug);
    Out.Locations = Code.locations();
    for (const FlowEdge &E : P.Edges) {
      auto First = static_cast<uint32_t>(Out.Costs.size());
      if (E.From == E.To && E.Source == file::EdgeSource::Counter) {
        const CallSite *Site = P.siteAt(E.First);
        Out.Costs.push_back({Site ? Out.Sites[Site - P.Sites.data()].Location
                                  : Code.payerOf(E.First),
                             priceAt(M, P, E.First)->Cycles});
      } else {
        Code.append(E.First, E.End, Out.Costs);
      }
      Out.Edges.push_back({E.From, E.To, E.Kind, E.Source, First,
                           static_cast<uint32_t>(Out.Costs.size() - First)});
    }
  }

  const Module &M;
  const Identities &Known;
  Sources &Debug;
  metadata::UnitInfo Info;
  /// Its own functions, and then those that it only calls.
  MapVector<const Function *, uint32_t> Listed;
  DenseSet<StringRef> Named;
  /// Sources gives each path one address.
  DenseSet<const char *> Digested;
  metadata::UnitParts Parts;
};

} // namespace

Units::Units(const Module &M, const Identities &Known, Sources &Debug,
             ArrayRef<Plan> Plans)
    : Descriptors(Plans.size()) {
  MapVector<StringRef, std::vector<size_t>> ByFile;
  for (auto [Number, P] : enumerate(Plans))
    ByFile[Known.originOf(*P.F).MainFile].push_back(Number);
  for (const auto &[File, Members] : ByFile)
    for (size_t First = 0; First < Members.size();
         First += MostFunctionsInUnit) {
      std::vector<const Plan *> InUnit;
      for (auto [Rank, Number] :
           enumerate(ArrayRef(Members).drop_front(First).take_front(
               MostFunctionsInUnit))) {
        Descriptors[Number] =
            Bytes.size() + sizeof(abi::Unit) + Rank * sizeof(abi::Function);
        InUnit.push_back(&Plans[Number]);
      }
      Starts.push_back(Bytes.size());
      Bytes += UnitBuilder(M, Known, Debug).run(InUnit);
    }
}

std::string Units::placedAt(Address Base, Address State) const {
  std::string Placed = Bytes;
  for (auto [Number, Start] : enumerate(Starts)) {
    auto Offset = static_cast<int32_t>(State + Number * sizeof(uint32_t) -
                                       (Base + Start));
    std::memcpy(&Placed[Start + offsetof(abi::Unit, StateOffset)], &Offset,
                sizeof(Offset));
  }
  return Placed;
}

} // namespace footfall::rewrite
