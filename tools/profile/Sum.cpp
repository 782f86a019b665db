// The parts keep their own sets, threads and contexts. Modules and files are
// the same if their paths are. Formats know different things about a function,
// so failing an exact match it is the only one of its name, if nothing that
// both sides know speaks against that.

#include "profile/Sum.h"
#include "profile/Renumber.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

#include <functional>

using namespace llvm;

namespace footfall::profile {
namespace {

/// Returns where each of \p New went.
template <typename T>
std::vector<Index> addByPath(std::vector<T> &New, StringMap<Index> &Known,
                             std::vector<T> &List) {
  std::vector<Index> Places;
  for (T &Each : New) {
    auto [It, IsNew] = Known.try_emplace(Each.Path, List.size());
    if (IsNew)
      List.push_back(std::move(Each));
    Places.push_back(It->second);
  }
  return Places;
}

void renumber(Index &Old, ArrayRef<Index> Places) {
  if (Old != None)
    Old = Places[Old];
}

template <typename T> void moveAll(std::vector<T> &From, std::vector<T> &To) {
  To.insert(To.end(), std::make_move_iterator(From.begin()),
            std::make_move_iterator(From.end()));
}

bool mayBeSame(Index A, Index B) { return A == B || A == None || B == None; }

} // namespace

std::string Sum::keyOf(const Function &F) {
  return (Twine(F.Module) + " " + Twine(F.Start.File) + " " + F.Symbol).str();
}

void Sum::remember(Index Function) {
  Exact[keyOf(Out.Functions[Function])].push_back(Function);
  auto [It, IsNew] = ByName.try_emplace(Out.Functions[Function].Name, Function);
  if (!IsNew)
    It->second = None;
}

void Sum::indexFirstPart() {
  Own = std::move(Out.Sums).release();
  for (auto [I, M] : enumerate(Out.Modules))
    Modules.try_emplace(M.Path, I);
  for (auto [I, F] : enumerate(Out.Files))
    Files.try_emplace(F.Path, I);
  for (Index I = 0; I != Out.Functions.size(); ++I)
    remember(I);
}

Index Sum::findNamesake(const Function &F) const {
  auto It = ByName.find(F.Name);
  if (It == ByName.end() || It->second == None)
    return None;
  const Function &Other = Out.Functions[It->second];
  return mayBeSame(F.Module, Other.Module) &&
                 mayBeSame(F.Start.File, Other.Start.File)
             ? It->second
             : None;
}

/// What one part keeps apart stays apart.
std::vector<Index> Sum::addFunctions(std::vector<Function> &New) {
  std::vector<Index> Places(New.size(), None);
  DenseSet<Index> Taken;
  StringMap<size_t> NumMatched;
  for (auto [F, Place] : zip_equal(New, Places))
    if (auto It = Exact.find(keyOf(F)); It != Exact.end())
      if (size_t Nth = NumMatched[It->first()]++; Nth < It->second.size())
        Taken.insert(Place = It->second[Nth]);
  for (auto [F, Place] : zip_equal(New, Places))
    if (Index Other = Place == None ? findNamesake(F) : None;
        Other != None && Taken.insert(Other).second)
      Place = Other;

  for (auto [F, Place] : zip_equal(New, Places)) {
    if (Place == None) {
      Place = Out.Functions.size();
      Out.Functions.push_back(std::move(F));
      remember(Place);
      continue;
    }
    Function &Known = Out.Functions[Place];
    Known.HasCalls |= F.HasCalls;
    Known.HasCycles |= F.HasCycles;
    Known.Module = Known.Module == None ? F.Module : Known.Module;
    Known.Start = Known.Start.File == None ? F.Start : Known.Start;
  }
  return Places;
}

void Sum::add(Profile Part) {
  if (Part.Sets.empty())
    return;
  if (!Parts.empty())
    shareMetrics(Out, Part);
  Parts.push_back({Part.Sets[0].Format, Part.Sets.size(), Part.Metrics,
                   Part.HasArcCounts, Part.HasTotals});
  if (Parts.size() == 1) {
    Out = std::move(Part);
    return;
  }
  if (Parts.size() == 2)
    indexFirstPart();

  std::vector<Index> NewModules = addByPath(Part.Modules, Modules, Out.Modules);
  std::vector<Index> NewFiles = addByPath(Part.Files, Files, Out.Files);
  for (Function &F : Part.Functions) {
    renumber(F.Module, NewModules);
    renumber(F.Start.File, NewFiles);
  }
  renumberFunctions(Part, addFunctions(Part.Functions));

  auto Shift = [](Index &I, size_t By) { I += I == None ? 0 : By; };
  auto MoveSite = [&](Position &Site, Index &Inlined) {
    renumber(Site.File, NewFiles);
    Shift(Inlined, Out.InlinedSites.size());
  };
  for (InlinedSite &S : Part.InlinedSites) {
    MoveSite(S.Where, S.Outer);
    Shift(S.InlinedFrom, Out.InlinedNames.size());
  }
  Index FirstThread = Out.Threads.size(), FirstContext = Out.Contexts.size();
  for (Thread &T : Part.Threads)
    T.Set += Out.Sets.size();
  for (auto [I, C] : enumerate(Part.Contexts)) {
    Own.add(FirstContext + I, Part.self(I));
    Shift(C.Parent, FirstContext);
    C.End += FirstContext;
    C.Thread += FirstThread;
    MoveSite(C.Site, C.InlinedSite);
  }
  Part.forEachContextReference([&](Index &I) { I += FirstContext; });
  for (Call &C : Part.Calls)
    MoveSite(C.Site, C.InlinedSite);
  for (Spot &S : Part.Spots)
    MoveSite(S.Site, S.InlinedSite);
  for (Lock &L : Part.Locks) {
    L.Set += Out.Sets.size();
    renumber(L.MadeAt.File, NewFiles);
  }
  for (LockUse &U : Part.LockUses) {
    U.Lock += Out.Locks.size();
    Shift(U.HeldBy, FirstThread);
  }
  for (Line &L : Part.Lines)
    renumber(L.Where.File, NewFiles);
  for (StatedTotal &S : Part.Stated) {
    S.Thread += FirstThread;
    renumber(S.Site.File, NewFiles);
  }
  moveAll(Part.Sets, Out.Sets);
  moveAll(Part.Threads, Out.Threads);
  moveAll(Part.Contexts, Out.Contexts);
  moveAll(Part.Calls, Out.Calls);
  moveAll(Part.Spots, Out.Spots);
  moveAll(Part.Locks, Out.Locks);
  moveAll(Part.LockUses, Out.LockUses);
  moveAll(Part.InlinedSites, Out.InlinedSites);
  moveAll(Part.InlinedNames, Out.InlinedNames);
  moveAll(Part.Lines, Out.Lines);
  moveAll(Part.Stated, Out.Stated);
  for (std::string &Note : Part.Notes)
    if (!is_contained(Out.Notes, Note))
      Out.Notes.push_back(std::move(Note));
  if (Out.Chosen != Part.Chosen)
    Out.Chosen.reset();
  Out.HasTotals &= Part.HasTotals;
  Out.HasCallSites &= Part.HasCallSites;
  Out.HasSampledPaths =
      (Out.HasSampledPaths || Part.HasSampledPaths) &&
      all_of(std::array<const Profile *, 2>{&Out, &Part}, [](const Profile *P) {
        return P->HasSampledPaths ||
               !(P->HasEstimatedPaths || P->HasEstimatedTotals);
      });
  Out.HasEstimatedSelves |= Part.HasEstimatedSelves;
  Out.HasEstimatedPaths |= Part.HasEstimatedPaths;
  Out.HasEstimatedTotals |= Part.HasEstimatedTotals;
}

/// A metric is shown if any part has it. One that divides another up is shown
/// only if it divides all of that. Returns who lacks it, for a note.
std::string Sum::settleMetric(MetricId Of) {
  Metric &M = Out.Metrics[Of];
  size_t NumWith = 0;
  SetVector<StringRef> Without;
  M.IsStandIn = true;
  for (const Abilities &A : Parts)
    if (A.has(Of)) {
      NumWith += A.NumSets;
      M.IsExact &= A.Metrics[Of].IsExact;
      M.IsEstimate |= A.Metrics[Of].IsEstimate;
      M.HasLines |= A.Metrics[Of].HasLines;
      M.IsStandIn &= A.Metrics[Of].IsStandIn;
    } else if (!M.PartOf || A.has(*M.PartOf)) {
      Without.insert(A.Format.empty() ? "Footfall" : StringRef(A.Format));
    }
  M.IsPresent = NumWith && (!M.PartOf || Without.empty());
  M.IsUneven |= NumWith != Out.Sets.size();
  if (!M.IsPresent || Without.empty())
    return "";
  return formatv(
      " from only {0} of the {1} profiles; the others ({2}) have none.",
      NumWith, Out.Sets.size(), join(Without, ", "));
}

void Sum::settleMetrics() {
  constexpr StringLiteral Subjects[metric::NumUsual] = {
      "Time is", "", "", "Cycles are", "Samples are", "Calls are"};
  std::map<std::string, std::vector<std::string>> Others;
  for (MetricId Of = 0; Of != Out.Metrics.size(); ++Of) {
    std::string Lack = settleMetric(Of);
    if (!Lack.empty() && Of < metric::NumUsual)
      Out.Notes.push_back(Subjects[Of].str() + Lack);
    else if (!Lack.empty() && !Out.Metrics[Of].IsOfWaits)
      Others[Lack].push_back("'" + Out.Metrics[Of].Name + "'");
  }
  for (const auto &[Lack, Names] : Others)
    Out.Notes.push_back(join(Names, ", ") +
                        (Names.size() == 1 ? " is" : " are") + Lack);
}

void Sum::noteGaps() {
  if (Out.has(metric::Time) && any_of(Parts, [](const Abilities &A) {
        return A.has(metric::Samples) && !A.has(metric::Time);
      }))
    Out.Notes.emplace_back("Some of the samples stand for no time.");
  if (!Out.HasTotals && any_of(Parts, std::mem_fn(&Abilities::Totals)))
    Out.Notes.emplace_back("Totals are not shown, since some of the profiles "
                           "do not say who called whom.");
  SetVector<StringRef> Counters;
  for (const Abilities &A : Parts)
    if (A.has(metric::Cycles))
      Counters.insert(A.Format);
  if (Counters.size() > 1)
    Out.Notes.emplace_back("Cycles of different tools are added together, "
                           "though they do not measure the same thing.");
}

Profile Sum::finish() {
  if (Parts.size() < 2)
    return std::move(Out);
  Out.Sums = RunningSums(std::move(Own), Out.Contexts.size());
  settleMetrics();
  Out.HasArcCounts = all_of(Parts, [](const Abilities &A) {
    return A.ArcCounts || !A.has(metric::Calls);
  });
  noteGaps();
  return std::move(Out);
}

} // namespace footfall::profile
