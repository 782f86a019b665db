// footfall report

#include "cli/SharedOptions.h"
#include "cli/TimelineOptions.h"
#include "report/Json.h"
#include "report/Views.h"

using namespace llvm;
using footfall::analysis::Order;

namespace footfall::cli {
namespace {

struct View {
  StringLiteral Name;
  void (*Print)(const report::Page &, const profile::Profile &,
                const report::ListOptions &);
  Order UsualOrder;
  unsigned UsualLimit;
};

constexpr View Views[] = {
    {"flat", report::printFlat, Order::Self, 30},
    {"tree", report::printTree, Order::Total, 60},
    {"threads", report::printThreads, Order::Total, 100},
    {"durations", report::printDurations, Order::Total, 10}};

struct Sorting {
  StringLiteral Name;
  Order By;
};

constexpr Sorting Sortings[] = {
    {"self", Order::Self},     {"total", Order::Total},
    {"calls", Order::Calls},   {"waiting", Order::Waiting},
    {"cycles", Order::Cycles}, {"total-cycles", Order::TotalCycles}};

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
           "  footfall report --json profiles/ > report.json";
  }

protected:
  std::vector<Option> ownOptions() override {
    return {{"--view", "flat (default), tree, threads or durations", &ViewName,
             "VIEW", namesIn(Views)},
            {"--sort", "self, total, calls, waiting, cycles or total-cycles",
             &SortName, "FIGURE", namesIn(Sortings)},
            {"--limit", "Show at most this many rows", &Limit, "N"},
            {"--all", "Show every row", &All},
            {"--durations",
             "Time each function's calls, however long the timeline is",
             &Durations},
            {"--json", "Print everything, for a script", &Json}};
  }

  Error show(const report::Page &To, const profile::Profile &P) override {
    const View &Chosen =
        *find_if(Views, [&](const View &V) { return V.Name == ViewName; });
    report::ListOptions Options{Chosen.UsualOrder, All     ? SIZE_MAX
                                                   : Limit ? Limit
                                                           : Chosen.UsualLimit};
    for (const Sorting &S : Sortings)
      if (S.Name == SortName)
        Options.By = S.By;
    if (!P.HasCycles &&
        (Options.By == Order::Cycles || Options.By == Order::TotalCycles))
      return createStringError("--sort " + SortName +
                               " needs counted cycles; build with "
                               "--footfall-granularity=block, or use 'footfall "
                               "run --granularity block'");
    std::optional<analysis::Durations> Lengths;
    if (bool IsAskedFor = Durations || ViewName == "durations";
        IsAskedFor || Json || ViewName == "flat")
      if (Error E = findDurations(P, IsAskedFor).moveInto(Lengths))
        return E;
    Options.Lengths = Lengths ? &*Lengths : nullptr;
    if (Json)
      report::printJson(To.Out, P, Options.By, ViewName == "tree",
                        Options.Lengths);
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
