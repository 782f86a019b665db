// A few bytes of a file can stand for a great deal, so the limit is on what is
// made from it. Each thing is charged twice its size, for its index and for the
// room that its list has to grow in.

#include "import/Draft.h"
#include "names/SourceNames.h"
#include "profile/Preorder.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::imports {
namespace {

/// An inlined site has only one line in its host.
std::pair<uint64_t, uint64_t> keyFor(Index A, Index B, Position Where,
                                     Index Inlined = None) {
  Where = Inlined == None ? Where : Position{None, Inlined + 1};
  return {uint64_t{A} << 32 | B, uint64_t{Where.File} << 32 | Where.Line};
}

} // namespace

void addTo(uint64_t &Sum, uint64_t More) { Sum = SaturatingAdd(Sum, More); }

void addTo(Values &Sum, const Values &More) {
  for (MetricId Of = More.size(); Of--;)
    addTo(Sum.at(Of), More.raw(Of));
}

Draft::Draft(StringRef Format) {
  Out.HasArcCounts = false;
  Out.Sets.push_back({.Run = {.Lineage = {{0, 0}}}, .Format = Format.str()});
}

MetricId Draft::addMetric(profile::Metric New) {
  // Its name is looked for among the rest, and every context gets wider.
  spend((Out.Metrics.size() + 1) * (sizeof(New) + New.Name.size()) +
        Out.Contexts.size() * sizeOfValues());
  return Out.Metrics.add(std::move(New));
}

void Draft::addSet() {
  spend(2 * sizeof(profile::Set));
  Out.Sets.push_back(
      {.Run = {.Lineage = {{0, 0}}}, .Format = Out.Sets[0].Format});
}

void Draft::noteDamage(const Twine &Damage) {
  if (Out.Sets.back().Damage.empty())
    Out.Sets.back().Damage = Damage.str();
}

void Draft::note(const Twine &Sentence) {
  if (!is_contained(Out.Notes, Sentence.str()))
    Out.Notes.push_back(Sentence.str());
}

Index Draft::moduleFor(StringRef Path) {
  if (Path.empty())
    return None;
  auto [It, IsNew] = Modules.try_emplace(Path, Out.Modules.size());
  if (IsNew) {
    spend(2 * sizeof(profile::Module) + 3 * Path.size());
    Out.Modules.push_back({Path.str(), sys::path::filename(Path).str()});
  }
  return It->second;
}

Index Draft::fileFor(StringRef Path) {
  if (Path.empty())
    return None;
  auto [It, IsNew] = Files.try_emplace(Path, Out.Files.size());
  if (IsNew) {
    spend(2 * sizeof(profile::File) + 3 * Path.size());
    Out.Files.push_back({Path.str(), Path.str()});
  }
  return It->second;
}

Index Draft::functionFor(StringRef Symbol, Index Module, Position Start) {
  const Index Place[] = {Module, Start.File};
  SmallString<256> Name(
      {{reinterpret_cast<const char *>(Place), sizeof(Place)}, Symbol});
  auto [It, IsNew] = Functions.try_emplace(Name);
  if (IsNew)
    It->second = addFunction(Symbol, Module, Start);
  return It->second;
}

Index Draft::addFunction(StringRef Symbol, Index Module, Position Start) {
  spend(2 * sizeof(profile::Function) + 3 * Symbol.size());
  Out.Functions.push_back({Symbol.str(), "", Module,
                           Start.File == None ? Position() : Start,
                           /*IsInstrumented=*/true});
  return Out.Functions.size() - 1;
}

Index Draft::addThread(uint32_t Tid, StringRef Name) {
  spend(2 * (sizeof(profile::Thread) + sizeof(profile::Context) +
             sizeOfValues()) +
        Name.size());
  Out.Contexts.push_back({None, None, static_cast<Index>(Out.Threads.size())});
  Out.Threads.push_back(
      {static_cast<Index>(Out.Sets.size() - 1), Tid, 1, Name.str()});
  return Out.Contexts.size() - 1;
}

Index Draft::contextFor(Index Parent, Index Function, Position Site,
                        Index Inlined) {
  auto [It, IsNew] =
      Children.try_emplace(keyFor(Parent, Function, Site, Inlined));
  if (IsNew) {
    It->second = addContext(Parent, Function, Site);
    Out.Contexts.back().InlinedSite = Inlined;
  }
  return It->second;
}

Index Draft::inlinedSite(StringRef Name, Position Where, Index Outer,
                         Position InHost) {
  auto [Named, IsNewName] =
      InlinedNames.try_emplace(Name, Out.InlinedNames.size());
  if (IsNewName) {
    spend(2 * sizeof(std::string) + 3 * Name.size());
    Out.InlinedNames.push_back(names::sourceName(Name));
  }
  auto [It, IsNew] = InlinedSites.try_emplace(
      {keyFor(Named->second, Outer, Where), keyFor(0, 0, InHost)},
      Out.InlinedSites.size());
  if (IsNew) {
    spend(6 * sizeof(profile::InlinedSite));
    Out.InlinedSites.push_back({Where, Named->second, Outer});
  }
  return It->second;
}

Index Draft::addContext(Index Parent, Index Function, Position Site) {
  spend(2 *
        (sizeof(profile::Context) + sizeof(profile::Call) + sizeOfValues()));
  Out.Contexts.push_back(
      {Parent, Function, Out.Contexts[Parent].Thread, 0, Site});
  return Out.Contexts.size() - 1;
}

class Draft::GraphAdder : public profile::Unfolder {
public:
  GraphAdder(const Graph &G, Draft &To) : G(G), To(To) {}

  Index descend(Index Parent, const Graph::Arc &A, uint64_t Calls) override {
    Index New = To.addContext(Parent, G.Nodes[A.To].Function, A.Site);
    To.add(New, {{metric::Calls, Calls}});
    return New;
  }

  void recur(const profile::Call &Back) override {
    To.spend(2 * sizeof(Back));
    To.Recursions.push_back(Back);
  }

  void deal(Index Node, ArrayRef<Index> Contexts,
            ArrayRef<double> Weights) override {
    Values Self = G.Nodes[Node].Self;
    Self.at(metric::Calls) = G.Nodes[Node].Calls;
    for (MetricId Of = 0; Of != Self.size(); ++Of)
      for (auto [Context, Part] :
           zip_equal(Contexts, apportion(Self.raw(Of), Weights)))
        To.add(Context, {{Of, Part}});
  }

private:
  const Graph &G;
  Draft &To;
};

void Draft::addGraph(Graph G, Index Top) {
  Out.HasEstimatedPaths |= !G.Arcs.empty();
  // The calls that no arc carries come from the top, or stay with their node.
  for (const Graph::Arc &A : G.Arcs)
    G.Nodes[A.To].Calls -= std::min(A.Count, G.Nodes[A.To].Calls);
  for (auto [I, N] : enumerate(G.Nodes))
    if (uint64_t Calls = Out.HasArcCounts ? std::exchange(N.Calls, 0) : 0)
      G.Arcs.push_back({Graph::Top, static_cast<Index>(I), Calls,
                        static_cast<double>(Calls)});
  GraphAdder(G, *this).unfold(G, Out.Contexts, Top, Out.Contexts.size());
}

void Draft::add(Index Context, const Values &Self, Position Where,
                Index Inlined) {
  bool HasLine = Where.File != None && Where.Line;
  for (MetricId Of = Self.size(); Of--;) {
    if (!Self.raw(Of))
      continue;
    addTo(Own.at(Context, Of), Self.raw(Of));
    if ((!HasLine && Inlined == None) || Of == metric::Calls)
      continue;
    auto [It, IsNew] = Spots.try_emplace(keyFor(Context, Of, Where, Inlined),
                                         Out.Spots.size());
    if (IsNew) {
      spend(4 * sizeof(profile::Spot));
      Out.Spots.push_back({Context, Where, Inlined, Of, 0});
      Out.Metrics[Of].HasLines |= HasLine;
    }
    Out.Spots[It->second].Value += Self.raw(Of);
  }
}

void Draft::addToLine(Index Function, Position Where, const Values &Self) {
  if (Where.File == None || !Where.Line || !Self.any())
    return;
  auto [It, IsNew] =
      Lines.try_emplace(keyFor(Function, 0, Where), Out.Lines.size());
  if (IsNew) {
    spend(2 * sizeof(profile::Line) + sizeOfValues());
    Out.Lines.push_back({Function, Where, None});
  }
  Out.Lines[It->second].Self += Self;
  for (MetricId Of = 0; Of != Self.size(); ++Of)
    Out.Metrics[Of].HasLines |= Self.raw(Of) != 0;
}

void Draft::stateTotal(Index Top, Index Function, const Values &Total) {
  stateArc(Top, None, Function, {}, Total);
}

void Draft::stateArc(Index Top, Index Caller, Index Callee, Position Site,
                     const Values &Total) {
  spend(2 * sizeof(profile::StatedTotal) + sizeOfValues());
  Out.Stated.push_back({Out.Contexts[Top].Thread, Caller, Callee, Site, Total});
}

bool Draft::isTooLarge() const { return Spent > MostGibibytes << 30; }

Error Draft::checkSize() const {
  if (!isTooLarge())
    return Error::success();
  return createStringError("its functions, lines and paths pass the limit of " +
                           Twine(MostGibibytes) +
                           " GiB of memory for an imported file");
}

Error Draft::checkSums() const {
  for (MetricId Of : Out.Metrics.present()) {
    uint64_t Sum = 0;
    for (Index I = 0; I != Out.Contexts.size(); ++I)
      addTo(Sum, Own.raw(I, Of));
    if (Sum > LargestFigure)
      return createStringError("its figures add up to 2^63 or more");
  }
  return Error::success();
}

void Draft::nameFunctions() {
  names::AdaUnits Ada;
  for (const profile::Function &F : Out.Functions)
    Ada.add(F.Symbol);
  for (profile::Function &F : Out.Functions) {
    if (!F.Name.empty())
      continue;
    names::Language Of =
        F.Start.File == None
            ? names::Language::Unknown
            : names::languageOfFile(Out.Files[F.Start.File].Path);
    F.Name = names::sourceName(F.Symbol, Of == names::Language::Unknown
                                             ? Ada.languageOf(F.Symbol)
                                             : Of);
  }
}

Expected<profile::Profile> Draft::finish() {
  if (Error E = checkSize())
    return E;
  // Even with no count, a call says that the arc exists.
  for (auto [I, C] : enumerate(Out.Contexts))
    if (C.Parent != None)
      Out.Calls.push_back({C.Parent, static_cast<Index>(I), C.Site,
                           Out.HasArcCounts ? Own.raw(I, metric::Calls) : 0,
                           C.InlinedSite});
  for (const profile::Call &Back : Recursions) {
    Out.Calls.push_back(Back);
    addTo(Own.at(Back.To, metric::Calls), Back.Count);
  }
  if (Error E = checkSums())
    return E;
  nameFunctions();
  for (profile::Function &F : Out.Functions) {
    F.HasCycles = Out.has(metric::Cycles);
    F.HasCalls &= Out.has(metric::Calls);
  }
  profile::putInPreorder(Out, std::move(Own));
  return std::move(Out);
}

} // namespace footfall::imports
