// footfall report

#include "analysis/threads/Waiting.h"
#include "cli/options/SharedOptions.h"
#include "cli/options/TimelineOptions.h"
#include "report/format/Columns.h"
#include "report/json/Json.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::Extent;

namespace footfall::cli {
namespace {

using analysis::GroupBy;
using report::JsonExtra;

struct View {
  StringLiteral Name;
  void (*Print)(const report::Page &, const profile::Profile &,
                const report::ListOptions &);
  Extent UsualOrder;
  unsigned UsualLimit;
  JsonExtra InJson = JsonExtra::Nothing;
};

template <GroupBy Kind>
void printGroups(const report::Page &To, const profile::Profile &P,
                 const report::ListOptions &Options) {
  report::printGroups(To, P, Options, Kind);
}

constexpr View Views[] = {
    {"flat", report::printFlat, Extent::Self, 30},
    {"tree", report::printTree, Extent::Total, 60, JsonExtra::Tree},
    {"bottom-up", report::printBottomUp, Extent::Self, 60, JsonExtra::BottomUp},
    {"graph", report::printGraph, Extent::Total, 20, JsonExtra::ArcCosts},
    {"classes", printGroups<GroupBy::Class>, Extent::Self, 15,
     JsonExtra::Classes},
    {"files", printGroups<GroupBy::File>, Extent::Self, 15, JsonExtra::Files},
    {"modules", printGroups<GroupBy::Module>, Extent::Self, 15,
     JsonExtra::Modules},
    {"threads", report::printThreads, Extent::Total, 100},
    {"heap", report::printHeap, Extent::Self, 8, JsonExtra::Heap},
    {"locks", report::printLocks, Extent::Self, 10, JsonExtra::Locks},
    {"parallelism", report::printParallelism, Extent::Self, 10,
     JsonExtra::Parallelism},
    {"ranks", report::printRanks, Extent::Self, 30, JsonExtra::Ranks},
    {"durations", report::printDurations, Extent::Total, 10}};

Error checkOrder(const profile::Profile &P, StringRef Name,
                 profile::MetricId Needed) {
  // Footfall's own profile lacks time only if its sampler failed, and says so.
  if (Name.empty() || P.has(Needed) ||
      (P.hasProbes() && P.Metrics[Needed].isTime() &&
       !P.has(profile::metric::Time)))
    return Error::success();
  if (Needed == profile::metric::Cycles && P.hasProbes() && !P.IsOfRange)
    return createStringError("--sort " + Name + " needs counted cycles; " +
                             analysis::HowToCountCycles);
  return createStringError("--sort " + Name +
                           ": the profile has no figure for '" +
                           P.Metrics[Needed].Name + "'");
}

template <typename Table> std::vector<std::string> namesIn(const Table &Rows) {
  std::vector<std::string> Names;
  for (const auto &Row : Rows)
    Names.push_back(Row.Name.str());
  return Names;
}

class ReportCommand : public ProfileCommand {
public:
  StringRef name() const override { return "report"; }
  StringRef summary() const override { return "Show where the time went"; }
  StringRef examples() const override {
    return "  footfall report\n"
           "  footfall report --view tree --limit 100 prog.1234.0.footfall\n"
           "  footfall report --view bottom-up --focus parse --hide 'std::*'\n"
           "  footfall report --json profiles/ > report.json";
  }

protected:
  std::vector<Option> ownOptions() override {
    return {{"--view",
             "flat (default), " + join(drop_begin(namesIn(Views)), ", "),
             &ViewName, "VIEW", namesIn(Views)},
            {"--sort", join(namesIn(report::sortings()), ", "), &SortName,
             "FIGURE", namesIn(report::sortings())},
            {"--limit", "Show at most this many rows", &Limit, "N"},
            {"--all", "Show every row", &All},
            {"--durations",
             "Time each function's calls, however long the timeline is",
             &Durations},
            {"--json", "Print everything, for a script", &Json}};
  }

  bool ranksForPeople() const override { return !Json; }
  bool readsLines() const override { return Json; }
  bool showsLabels() const override { return !Json; }

  /// Scripts, and the orders that have names, go by all of the time.
  std::optional<profile::MetricId>
  chooseMetric(const profile::Profile &P) const override {
    if (Json || !SortName.empty() ||
        is_contained({"threads", "heap", "locks", "ranks", "durations"},
                     ViewName))
      return std::nullopt;
    return ViewName == "parallelism" ? P.Metrics.findOfWaits(profile::Serial)
                                     : analysis::findWorkMetric(P);
  }

  Error show(const report::Page &To, const profile::Profile &P) override {
    if (ViewName == "heap" && !P.Metrics.findOfHeap(profile::Allocations))
      return createStringError(
          P.IsOfRange ? Twine("--view heap: a range of time has no heap")
                      : "--view heap: the profile has no heap; " +
                            analysis::HowToRecordHeap);
    if ((ViewName == "locks" || ViewName == "parallelism") &&
        !P.Metrics.findOfWaits(profile::LockWait))
      return createStringError(
          "--view " + ViewName +
          " needs a whole profile from this version of Footfall, with its time "
          "sampled");
    const View &Chosen =
        *find_if(Views, [&](const View &V) { return V.Name == ViewName; });
    report::ListOptions Options{{P.mainMetric(), Chosen.UsualOrder},
                                All     ? SIZE_MAX
                                : Limit ? Limit
                                        : Chosen.UsualLimit};
    // A server's threads all have the same time.
    if (ViewName == "threads" && !Json)
      Options.By.Of = analysis::findWorkMetric(P).value_or(Options.By.Of);
    for (const report::Sorting &S : report::sortings())
      if (S.Name == SortName)
        Options.By = S.in(P);
    // Scripts know an import's leading metric as the cycles that stand for it.
    if (Json && !wasGivenMetric() && Options.By.Of == P.Chosen &&
        P.has(profile::metric::Cycles) &&
        P.Metrics[profile::metric::Cycles].IsStandIn)
      Options.By.Of = profile::metric::Cycles;
    bool LacksCalls =
        Options.By.Over == Extent::Mean && !P.has(profile::metric::Calls);
    if (Error E = checkOrder(
            P, SortName, LacksCalls ? profile::metric::Calls : Options.By.Of))
      return E;
    std::optional<analysis::Durations> Lengths;
    if (bool IsAskedFor = Durations || ViewName == "durations";
        IsAskedFor || Json || ViewName == "flat")
      if (Error E = findDurations(P, IsAskedFor).moveInto(Lengths))
        return E;
    Options.Lengths = Lengths ? &*Lengths : nullptr;
    if (Json)
      report::printJson(
          To.Out, P,
          {Options.By, Chosen.InJson, Options.Lengths,
           All || Limit ? Options.Limit : report::UsualCallerNodes});
    else
      Chosen.Print(To, P, Options);
    return Error::success();
  }

private:
  std::string ViewName = "flat", SortName;
  unsigned Limit = 0;
  bool All = false, Durations = false, Json = false;
};

} // namespace

std::unique_ptr<Command> makeReportCommand() {
  return std::make_unique<ReportCommand>();
}

} // namespace footfall::cli
