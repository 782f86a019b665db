// A file states how its program was run, and which functions had which probes.
// Where it does not state the compiler's flags, those are judged by their
// effects: an edit changes the cost of a few lines, but other flags change
// most.

#include "analysis/diff/DiffCaveats.h"
#include "analysis/diff/DiffAlignment.h"
#include "analysis/diff/DiffBuilds.h"
#include "analysis/diff/DiffLines.h"
#include "instrument/LibraryWork.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr size_t MostExamples = 3;

using Words = std::set<std::string>;

class CaveatFinder {
public:
  explicit CaveatFinder(const Diff &D) : D(D) {}

  std::vector<Caveat> run() {
    checkCompleteness();
    if (checkTools() && collect(formatOf).Old == Words{"Footfall"}) {
      checkRuns();
      checkProbes();
      checkCode();
    }
    if (std::optional<Side> Older = findUnpriced(D))
      add("prices",
          "The cycles of " + nameOf(*Older) +
              " are from an earlier Footfall, and lack the work of libraries");
    checkOverlap();
    return std::move(Found);
  }

private:
  static std::string formatOf(const profile::Set &S) {
    return S.Format.empty() ? "Footfall" : S.Format;
  }

  Sides<Words>
  collect(function_ref<std::string(const profile::Set &)> Describe) const {
    Sides<Words> Result;
    for (Side S : BothSides)
      for (const profile::Set &Set : D.Both[S]->Sets)
        if (Set.IsSelected)
          Result[S].insert(Describe(Set));
    return Result;
  }

  void add(StringRef Kind, const Twine &Text,
           std::vector<std::string> Examples = {}) {
    Found.push_back({Kind, Text.str(), std::move(Examples)});
  }

  /// Quotes something that only one side has, if there is such a thing.
  bool addIfDifferent(StringRef Kind, StringRef Text,
                      const Sides<Words> &Each) {
    if (Each.Old == Each.New || Each.Old.empty() || Each.New.empty())
      return false;
    std::vector<std::string> Examples;
    for (Side S : BothSides) {
      auto Own = find_if(Each[S], [&](const std::string &Word) {
        return !Each[otherSide(S)].contains(Word);
      });
      if (Own != Each[S].end())
        Examples.push_back((nameOf(S) + ": " + *Own).str());
    }
    add(Kind, Text, Examples);
    return true;
  }

  /// The ids of those that \p Applies to.
  std::vector<Index> functionsWhere(function_ref<bool(Index)> Applies) const {
    std::vector<Index> Ids;
    for (Index Id = 0; Id != D.numFunctions(); ++Id)
      if (Applies(Id))
        Ids.push_back(Id);
    return Ids;
  }

  bool ranInBoth(Index Id) const {
    return D.ran(Side::Old, Id) && D.ran(Side::New, Id);
  }

  void addFunctions(StringRef Kind, ArrayRef<Index> Ids, const Twine &Text) {
    if (Ids.empty())
      return;
    std::vector<std::string> Names;
    for (Index Id : Ids.take_front(MostExamples))
      Names.push_back(D.function(Id).label().str());
    add(Kind,
        formatv("{0:N} function{1} ", Ids.size(), Ids.size() == 1 ? "" : "s") +
            Text + (Ids.size() > MostExamples ? ", among them" : ""),
        Names);
  }

  void checkCompleteness() {
    for (Side S : BothSides) {
      std::vector<std::string> Paths;
      bool IsOnlyCoarse = true;
      for (const profile::Set &Set : D.Both[S]->Sets) {
        if (!Set.IsSelected || Set.isComplete())
          continue;
        IsOnlyCoarse &= Set.Run.Losses == file::CoarseContexts &&
                        Set.damage().empty() && !Set.wasCutOff();
        if (Paths.size() != MostExamples)
          Paths.push_back(Set.Path);
      }
      if (!Paths.empty())
        add("incomplete",
            nameOf(S) + (IsOnlyCoarse
                             ? " has coarse contexts, so the counts in its "
                               "totals and on its paths are estimates"
                             : " is incomplete, so its figures may be too low"),
            Paths);
    }
  }

  bool checkTools() {
    return !addIfDifferent("tool",
                           "The profiles are from different tools, which do "
                           "not measure in the same way",
                           collect(formatOf));
  }

  void checkRuns() {
    // The program's own name and directory often differ, and do not matter.
    addIfDifferent("command", "The programs were given different arguments",
                   collect([](const profile::Set &S) {
                     ArrayRef<std::string> All = S.Run.CommandLine;
                     return All.size() < 2 ? "(none)"
                                           : join(All.drop_front(), " ");
                   }));
    Sides<std::set<std::pair<std::string, trace::ProcessId>>> Processes;
    for (Side S : BothSides)
      for (const profile::Set &Set : D.Both[S]->Sets)
        if (Set.IsSelected)
          Processes[S].emplace(Set.Run.Host, Set.Run.Lineage.front());
    if (Processes.Old.size() != Processes.New.size())
      add("processes",
          formatv("The number of processes is {0:N} in OLD and {1:N} in NEW. "
                  "All the profiles in a directory are added up, so look for "
                  "stale ones",
                  Processes.Old.size(), Processes.New.size()));
    if (D.Both.Old->isComplete() && D.Both.New->isComplete()) {
      Sides<Words> Statuses = collect([](const profile::Set &S) {
        bool HasExited = S.Run.Ending == file::Ending::Exit ||
                         S.Run.Ending == file::Ending::ImmediateExit;
        return HasExited && S.Run.EndingDetail != file::NoStatus
                   ? "status " + utostr(S.Run.EndingDetail)
                   : "status 0";
      });
      addIfDifferent("status", "The programs ended differently", Statuses);
    }
    addIfDifferent("mode",
                   "A timeline slows a program down, so times are not "
                   "comparable, though calls and cycles are",
                   collect([](const profile::Set &S) {
                     return S.Run.hasTimeline() ? "timeline mode"
                                                : "profile mode";
                   }));
    if (D.metric().IsExact)
      return;
    addIfDifferent("host", "The times are from different machines",
                   collect([](const profile::Set &S) { return S.Run.Host; }));
    if (D.Both.New->KeepsProbesToCompare)
      add("probe-time", "The time of probes is left in, since only one side "
                        "could leave it out");
    auto Excludes = [&](Side S) {
      return any_of(D.Both[S]->Threads,
                    [](const profile::Thread &T) { return T.ExcludedNs != 0; });
    };
    for (Side S : BothSides)
      if (Excludes(S) && !Excludes(otherSide(S)))
        add("excluded-time", "Only " + nameOf(S) +
                                 " leaves out time in system calls, in loading "
                                 "libraries, or while stopped");
  }

  void checkProbes() {
    for (Side S : BothSides) {
      Side Other = otherSide(S);
      addFunctions("probes", probedOnlyIn(D, S, metric::Calls),
                   "had probes only in " + nameOf(S));
      if (D.Both[S]->isLight() && !D.Both[Other]->isLight())
        add("granularity", "Only " + nameOf(S) +
                               " has the light granularity, whose probes take "
                               "less time");
      if (D.Both[S]->has(metric::Cycles) && !D.Both[Other]->has(metric::Cycles))
        add("granularity", "Only " + nameOf(S) +
                               " has block granularity, so cycles and line "
                               "counts cannot be compared");
      else
        addFunctions("granularity", probedOnlyIn(D, S, metric::Cycles),
                     "had block granularity only in " + nameOf(S));
    }
  }

  void checkCode() {
    if (std::optional<BuildChange> Other = findBuildChange(D))
      add("build", "The builds have different " + Other->What,
          {"OLD: " + Other->Each.Old, "NEW: " + Other->Each.New});
    if (D.has(metric::Cycles) && mostCodeCostsOtherwise()) {
      add("code", "Most of the code has a different cost for each pass through "
                  "it. The builds may differ in compiler or optimisation, or "
                  "only one may have had its probes added after linking");
      return;
    }
    for (Side S : BothSides)
      checkInlining(S);
  }

  bool mostCodeCostsOtherwise() const {
    constexpr size_t MostExamined = 200, FewestLines = 4, FewestFunctions = 2;
    constexpr double Tolerance = 0.1;
    // What a pass costs in these depends on the data too.
    const Profile &P = *D.Both.New;
    std::vector<bool> HasAmount, AsksForWork(D.numFunctions());
    for (const profile::Function &F : P.Functions) {
      const instrument::LibraryWork *Work =
          instrument::findLibraryWork(F.Symbol);
      HasAmount.push_back(Work &&
                          Work->Amount != instrument::LibraryWork::Nothing);
    }
    for (const profile::Context &C : P.Contexts)
      if (C.Function != None && HasAmount[C.Function] &&
          P.Contexts[C.Parent].Function != None)
        AsksForWork[P.Contexts[C.Parent].Function] = true;
    std::vector<Index> Shared = functionsWhere([&](Index Id) {
      return ranInBoth(Id) && !AsksForWork[Id] &&
             D.function(Side::Old, Id)->HasCycles &&
             D.function(Side::New, Id)->HasCycles;
    });
    std::vector<Index> Examined;
    for (size_t I = 0; I < Shared.size(); I += Shared.size() / MostExamined + 1)
      Examined.push_back(Shared[I]);

    size_t NumLines = 0, NumOther = 0;
    std::set<Index> Affected;
    for (const LineDiff &L : compareLines(D, Examined, nullptr)) {
      if (!L.Old.Count || !L.New.Count ||
          !(L.Old.Self[metric::Cycles] || L.New.Self[metric::Cycles]))
        continue;
      ++NumLines;
      if (!costsTheSame({0, L.Old.Count, L.Old.Self[metric::Cycles]},
                        {0, L.New.Count, L.New.Self[metric::Cycles]},
                        Tolerance)) {
        ++NumOther;
        Affected.insert(L.Function);
      }
    }
    if (NumLines || D.Of != metric::Cycles)
      return NumOther >= FewestLines && NumOther * 2 > NumLines &&
             Affected.size() >= std::min(FewestFunctions, Examined.size()) &&
             Affected.size() * 2 > Examined.size();

    // Code without debug information has no lines.
    size_t NumFunctions = count_if(Examined, [&](Index Id) {
      std::optional<Cause> Why = D.causeOf(Id, D.talliesOf(Id));
      return Why && Why->EachCallChanged && !Why->CallsChanged;
    });
    return NumFunctions > FewestFunctions &&
           NumFunctions * 4 > Examined.size() * 3;
  }

  /// Less optimisation leaves many small functions, which get most of the
  /// calls.
  void checkInlining(Side S) {
    constexpr size_t Fewest = 3;
    Sides<size_t> NumOwn;
    size_t NumRan = 0;
    uint64_t OwnCalls = 0;
    for (Index Id = 0; Id != D.numFunctions(); ++Id)
      for (Side Each : BothSides) {
        if (!D.ran(Each, Id) || !D.function(Each, Id)->IsInstrumented)
          continue;
        NumRan += Each == S;
        NumOwn[Each] += !ranInBoth(Id);
        OwnCalls +=
            Each == S && !ranInBoth(Id) ? D.Flats[S]->Rows[Id].calls() : 0;
      }
    if (NumOwn[S] >= Fewest && NumOwn[S] * 3 > NumRan &&
        NumOwn[S] > 4 * NumOwn[otherSide(S)] &&
        OwnCalls > D.whole(metric::Calls)[S] / 2)
      add("inlining",
          formatv("{0:N} of the {1:N} functions that ran in {2} are never "
                  "called in {3}, which may have been built with more "
                  "optimisation",
                  NumOwn[S], NumRan, nameOf(S), nameOf(otherSide(S))));
  }

  void checkOverlap() {
    for (Side S : BothSides)
      if (none_of(seq<Index>(D.numFunctions()),
                  [&](Index Id) { return D.ran(S, Id); }))
        add("empty", (D.Both[S]->LeftOut ? "The filters left nothing of "
                                         : "No function ran in ") +
                         nameOf(S));
    if (areOfDifferentPrograms(D))
      add("programs", "Few functions are in both profiles. They may be of "
                      "different programs, or one may lack symbols");
  }

  const Diff &D;
  std::vector<Caveat> Found;
};

} // namespace

StringRef nameOf(Side S) { return S == Side::Old ? "OLD" : "NEW"; }

std::optional<Side> findUnpriced(const Diff &D) {
  if (D.Of != metric::Cycles)
    return std::nullopt;
  Sides<bool> Lacks{};
  for (Side S : BothSides)
    Lacks[S] = any_of(D.Both[S]->Functions, [](const profile::Function &F) {
      return F.LacksLibraryWork && !F.IsAbsent;
    });
  if (Lacks.Old == Lacks.New)
    return std::nullopt;
  return Lacks.Old ? Side::Old : Side::New;
}

std::vector<Caveat> findCaveats(const Diff &D) { return CaveatFinder(D).run(); }

} // namespace footfall::analysis
