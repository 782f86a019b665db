// footfall diff

#include "analysis/heap/HeapSites.h"
#include "analysis/totals/Lookup.h"
#include "cli/options/SharedOptions.h"
#include "input/Inputs.h"
#include "report/diff/Diff.h"
#include "report/diff/DiffCases.h"
#include "report/format/Units.h"

#include "llvm/ADT/MapVector.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace footfall::analysis;
using footfall::report::DiffView;

namespace footfall::cli {
namespace {

constexpr int LimitWasPassed = 1;
constexpr unsigned UsualLimit = 20, UsualTreeLimit = 40, UsualExplained = 3;

/// In the order of DiffView.
std::vector<std::string> viewNames() { return {"flat", "tree", "lines"}; }
std::vector<std::string> orderNames() {
  return {"self", "total", "calls", "ratio"};
}

template <typename Enum>
Enum enumFor(ArrayRef<std::string> Names, StringRef Name) {
  return static_cast<Enum>(find(Names, Name) - Names.begin());
}

bool isErrorSeenWithOutput() {
  struct stat Out, Err;
  return !fstat(STDOUT_FILENO, &Out) && !fstat(STDERR_FILENO, &Err) &&
         Out.st_dev == Err.st_dev && Out.st_ino == Err.st_ino;
}

class DiffCommand : public Command {
public:
  StringRef name() const override { return "diff"; }
  StringRef summary() const override {
    return "Show what changed between two profiles";
  }
  StringRef examples() const override {
    return "  footfall diff before.footfall after.footfall\n"
           "  footfall diff base/ head/ --metric cycles --fail-above 2%\n"
           "  footfall diff base/ head/ --markdown > comment.md";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options;
    Inputs.declareImports(Options);
    Options.insert(
        Options.begin(),
        {{"OLD", "The profile or directory from before", &Paths.Old},
         {"NEW", "The one from after", &Paths.New},
         {"--fail-above",
          "Exit with status 1 if the total grew by more; repeatable",
          &LimitWords, "[METRIC=]PERCENT"},
         {"--allow-incomplete",
          "Let --fail-above judge a profile that was cut short",
          &Rules.AllowsIncomplete},
         {"--allow-other-build",
          "Let --fail-above judge builds of other compilers, flags or probes",
          &Rules.AllowsOtherBuild},
         {"--each", "Compare each directory in OLD with its like in NEW",
          &Rules.IsForEachIteration},
         {"--view", "flat (default), tree or lines", &ViewName, "VIEW",
          viewNames()},
         {"--sort", "By the change in self, total or calls, or by ratio",
          &OrderName, "FIGURE", orderNames()},
         {"--limit", "Show at most this many rows", &Limit, "N"},
         {"--all", "Show every row, changed or not", &All},
         {"--explain", "Explain this many functions (default: 3)",
          &NumExplained, "N"},
         {"--function", "Explain only this function; repeatable", &Functions,
          "NAME"},
         {"--markdown", "Print Markdown, for a pull request", &Markdown},
         {"--json", "Print everything, for a script", &Json}});
    Inputs.declareMetric(
        Options,
        "What to compare: any that both have (default: cycles, or else time)");
    Inputs.declareFilters(Options);
    Sources.declare(Options);
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    if (Json && Markdown)
      return createStringError("use --json or --markdown, not both");
    if (Error E = readLimits())
      return E;
    Expected<PathMap> Map = Sources.map();
    if (!Map)
      return Map.takeError();
    for (Side S : BothSides)
      if (Paths[S].empty())
        return createStringError(nameOf(S) + " is an empty word; name a "
                                             "profile or a directory");
    return Rules.IsForEachIteration
               ? compareEach()
               : compare({{Paths.Old}, {Paths.New}},
                         [&](const Diff &D) { return show(D, *Map); });
  }

  int waitStatus() const override {
    return W_EXITCODE(HasFailed ? LimitWasPassed : 0, 0);
  }

private:
  using Files = Sides<std::vector<std::string>>;

  Error readLimits() {
    for (StringRef Word : LimitWords) {
      auto [Name, Amount] =
          Word.contains('=') ? Word.rsplit('=') : std::pair(StringRef(), Word);
      // An unset variable in a script must not switch the gate off.
      std::optional<GrowthLimit> Most = parseGrowthLimit(Amount);
      if (!Most)
        return createStringError(
            "--fail-above needs a percentage such as 2%, not '" + Amount + "'");
      if (Word.starts_with("="))
        return createStringError(
            "--fail-above needs a metric before the = in '" + Word + "'");
      Limits.emplace_back(Name, *Most);
    }
    return Error::success();
  }

  Error compare(const Files &From, function_ref<Error(const Diff &)> Use) {
    if (Error E = load(From))
      return E;
    Expected<MetricId> Metric = chooseMetric();
    if (!Metric)
      return Metric.takeError();
    if (!Json) {
      liftHeapToUsers(*Loaded.Old, *Metric);
      liftHeapToUsers(Loaded.New, *Metric);
    }
    Sides<Flat> Flats{flatten(*Loaded.Old), flatten(Loaded.New)};
    return Use(
        Diff(Loaded.both(), {&Flats.Old, &Flats.New}, Loaded.Files, *Metric));
  }

  Error compareEach() {
    if (!Functions.empty() || ViewName != "flat" || Limit)
      return createStringError("--each has a row for every case; compare one "
                               "case to use --function, --view or --limit");
    std::map<std::string, Files> Names;
    for (Side S : BothSides) {
      Expected<input::Cases> Own = input::findCases(Paths[S]);
      if (!Own)
        return Own.takeError();
      for (auto &[Name, Its] : *Own)
        Names[Name][S] = std::move(Its);
    }
    std::vector<report::DiffCase> Cases;
    size_t NumShared = 0, NumRefused = 0;
    for (const auto &[Name, Its] : Names) {
      report::DiffCase &Case = Cases.emplace_back(
          report::DiffCase{Name, Its.New.empty() ? Mark::Gone : Mark::New});
      if (Its.Old.empty() || Its.New.empty())
        continue;
      ++NumShared;
      if (Error E =
              compare(Its, [&](const Diff &D) { return fillIn(Case, D); })) {
        Case.Is = Mark::Changed;
        Case.Refusal = toString(std::move(E));
        ++NumRefused;
      }
    }
    if (!NumShared)
      return createStringError("OLD and NEW have no directory in common");
    if (Json)
      report::printCasesJson(outs(), Cases);
    else
      report::printCases(*makeWriter(), Cases);
    if (std::unique_ptr<report::DiffWriter> Alerts = makeAlertWriter())
      report::printCasesVerdict(*Alerts, Cases, /*ShowsPass=*/false);
    return NumRefused
               ? createStringError(report::formatCount(NumRefused, "case") +
                                   " could not be compared")
               : Error::success();
  }

  Error fillIn(report::DiffCase &Case, const Diff &D) {
    std::optional<Gate> Judged;
    if (Error E = judge(D, Judged))
      return E;
    Case = report::DiffCase::of(Case.Name, D, Judged, Rules);
    // One column has them all.
    Inputs.Metric = Case.Of.Name;
    return Error::success();
  }

  std::unique_ptr<report::DiffWriter> makeWriter() const {
    return (Markdown ? report::makeMarkdownWriter
                     : report::makeTextWriter)(Output.page());
  }

  /// Null if they would only be seen twice.
  std::unique_ptr<report::DiffWriter> makeAlertWriter() const {
    if (!Json && isErrorSeenWithOutput())
      return nullptr;
    outs().flush();
    return report::makeTextWriter({errs()});
  }

  Error load(const Files &From) {
    Inputs.Files.Paths = From.New;
    Inputs.Files.TimedLines = input::Lines::Own;
    if (Error E = Inputs.loadFiltered(From.Old).moveInto(Loaded))
      return E;
    if (!Json) {
      Output.label(*Loaded.Old);
      Output.label(Loaded.New);
    }
    return Error::success();
  }

  /// A gate never falls back on a noisier metric by itself.
  Expected<MetricId> chooseMetric() const {
    Profiles Both = Loaded.both();
    std::string Name = Inputs.Metric;
    if (Name.empty() && !Limits.empty() &&
        !is_contained(make_first_range(Limits), ""))
      Name = Limits.front().first;
    if (Name.empty() && !Limits.empty())
      Name = Loaded.New
                 .Metrics[Loaded.New.has(metric::Cycles)
                              ? metric::Cycles
                              : Loaded.New.Chosen.value_or(metric::Cycles)]
                 .Name;
    if (Name.empty()) {
      if (std::optional<MetricId> Common = commonMetric(Both))
        return *Common;
      return createStringError(
          "the profiles have no figure in common: OLD has " +
          Both.Old->Metrics.names() + ", and NEW has " +
          Both.New->Metrics.names());
    }
    return findCommon(Name);
  }

  Expected<MetricId> findCommon(StringRef Name) const {
    Profiles Both = Loaded.both();
    for (Side S : BothSides)
      if (!Both[S]->Metrics.find(Name))
        return createStringError(
            nameOf(S) + " (" + Paths[S] + ") has no " + Name + "; " +
            (couldCount(*Both[S], Name) ? HowToCountCycles.str() + ", or "
                                        : "") +
            "choose a --metric that it has: " + Both[S]->Metrics.names());
    return *Loaded.New.Metrics.find(Name);
  }

  /// Of two limits on one metric, the later one holds.
  Error judge(const Diff &D, std::optional<Gate> &Result) {
    if (Limits.empty())
      return Error::success();
    MapVector<MetricId, analysis::Limit> ByMetric;
    for (auto [Name, Most] : Limits) {
      Expected<MetricId> Of = Name.empty() ? D.Of : findCommon(Name);
      if (!Of)
        return Of.takeError();
      ByMetric[*Of] = {*Of, Most};
    }
    std::vector<analysis::Limit> All;
    append_range(All, make_second_range(ByMetric));
    Expected<Gate> Judged = judgeGrowth(D, std::move(All), Rules);
    if (!Judged)
      return Judged.takeError();
    HasFailed |= Judged->Is == Verdict::Failed;
    Result = std::move(*Judged);
    return Error::success();
  }

  /// Of several with one name, all that ran.
  Error findNamed(const Diff &D, std::vector<Index> &Ids) const {
    for (StringRef Query : Functions) {
      std::vector<Index> Found;
      for (Side S : BothSides)
        append_range(Found, findFunctions(*D.Both[S], Query));
      if (Found.empty())
        return findSomeFunctions(Loaded.New, Query).takeError();
      auto Ran = [&](Index Id) {
        return D.ran(Side::Old, Id) || D.ran(Side::New, Id);
      };
      bool AnyRan = any_of(Found, Ran);
      for (Index Id : Found)
        if (Ran(Id) == AnyRan && !is_contained(Ids, Id))
          Ids.push_back(Id);
    }
    return Error::success();
  }

  Error show(const Diff &D, const PathMap &Map) {
    DiffSources Texts(D.Both, Map);
    report::DiffReport Report{D, Texts};
    if (Error E = judge(D, Report.Gate))
      return E;
    if (Error E = findNamed(D, Report.Explained))
      return E;
    Report.Caveats = findCaveats(D);
    Report.View = enumFor<DiffView>(viewNames(), ViewName);
    Report.By = {{OrderName == "calls" ? metric::Calls : D.Of,
                  OrderName == "total" ? Extent::Total : Extent::Self},
                 OrderName == "ratio"};
    Report.Limit = Limit                           ? Limit
                   : All                           ? SIZE_MAX
                   : Report.View == DiffView::Tree ? UsualTreeLimit
                                                   : UsualLimit;
    Report.ShowsUnchanged = All;
    Report.NumExplained = NumExplained != UINT_MAX        ? NumExplained
                          : Report.View == DiffView::Flat ? UsualExplained
                                                          : 0;
    if (Json)
      report::printDiffJson(outs(), Report);
    else
      report::printDiff(*makeWriter(), Report);
    if (std::unique_ptr<report::DiffWriter> Alerts = makeAlertWriter())
      report::printDiffAlerts(*Alerts, Report);
    return Error::success();
  }

  Sides<std::string> Paths;
  std::string ViewName = "flat", OrderName = "self";
  std::vector<std::string> LimitWords, Functions;
  unsigned Limit = 0, NumExplained = UINT_MAX;
  GateRules Rules;
  bool All = false, Markdown = false, Json = false;
  InputOptions Inputs;
  SourceOptions Sources;
  PageOptions Output;

  /// By the metric's name, which is empty for the one that is shown.
  std::vector<std::pair<StringRef, GrowthLimit>> Limits;
  Comparable Loaded;
  bool HasFailed = false;
};

} // namespace

std::unique_ptr<Command> makeDiffCommand() {
  return std::make_unique<DiffCommand>();
}

} // namespace footfall::cli
