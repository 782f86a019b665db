// footfall growth

#include "cli/options/GrowthOptions.h"
#include "cli/options/SharedOptions.h"
#include "report/growth/GrowthView.h"

#include <sys/wait.h>

using namespace llvm;
using namespace footfall::analysis;

namespace footfall::cli {
namespace {

constexpr unsigned UsualLimit = 15;

std::vector<std::string> orderNames() {
  return {std::begin(OrderNames), std::end(OrderNames)};
}

class GrowthCommand : public Command {
public:
  StringRef name() const override { return "growth"; }
  StringRef summary() const override {
    return "Show how each function's cost grows with the input";
  }
  StringRef examples() const override {
    return "  footfall growth 1000=small/ 2000=medium/ 4000=large/ 8000=huge/\n"
           "  footfall growth 100=a/ 200=b/ 400=c/ 800=d/ --fail-above 'n log "
           "n'";
  }

  std::vector<Option> options() override {
    std::vector<Option> Options;
    Inputs.declareImports(Options);
    Options.insert(
        Options.begin(),
        {{"RUN", "An input's size, and the profile or directory of its run",
          &Runs.RunWords, "SIZE=PATH"},
         {"--fail-above", "Exit with status 1 if any function grows faster",
          &LimitName, "ORDER", orderNames()},
         {"--allow-incomplete", "Take a profile that was cut short",
          &Runs.AllowsIncomplete},
         {"--predict",
          "The size to predict for (default: 10 times the largest)",
          &Runs.LaterWord, "SIZE"},
         {"--limit", "Show at most this many rows", &MostRows, "N"},
         {"--all", "Show every row", &All},
         {"--json", "Print everything, for a script", &Json}});
    Inputs.declareMetric(Options, "What to follow (default: cycles)");
    Inputs.declareFilters(Options);
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    Runs.LiftsHeap = !Json;
    Expected<GrowthOptions::Result> Measured = Runs.measure(Inputs);
    if (!Measured)
      return Measured.takeError();
    show(Measured->P, Measured->Found);
    return Error::success();
  }

  int waitStatus() const override { return W_EXITCODE(HasFailed, 0); }

private:
  void show(Profile &P, const Growth &Found) {
    report::GrowthReport Report{P, Found};
    if (!LimitName.empty())
      Report.Limit =
          static_cast<Order>(find(OrderNames, LimitName) - OrderNames);
    HasFailed = Report.Limit && !Found.above(*Report.Limit).empty();
    if (Json) {
      report::printGrowthJson(outs(), Report);
    } else {
      Output.label(P);
      report::printGrowth(Output.page(), Report,
                          All        ? SIZE_MAX
                          : MostRows ? MostRows
                                     : UsualLimit);
    }
    if (Json && HasFailed)
      report::printGrowthVerdict({errs()}, Report);
  }

  GrowthOptions Runs;
  std::string LimitName;
  unsigned MostRows = 0;
  bool All = false, Json = false;
  InputOptions Inputs;
  PageOptions Output;

  bool HasFailed = false;
};

} // namespace

std::unique_ptr<Command> makeGrowthCommand() {
  return std::make_unique<GrowthCommand>();
}

} // namespace footfall::cli
