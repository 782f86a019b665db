// footfall growth

#include "analysis/diff/DiffGate.h"
#include "analysis/heap/HeapSites.h"
#include "analysis/totals/Lookup.h"
#include "cli/options/SharedOptions.h"
#include "report/growth/GrowthView.h"

#include "llvm/Support/FormatVariadic.h"

#include <sys/wait.h>

using namespace llvm;
using namespace footfall::analysis;

namespace footfall::cli {
namespace {

constexpr unsigned UsualLimit = 15;
constexpr uint64_t UsualStretch = 10;

std::vector<std::string> orderNames() {
  return {std::begin(OrderNames), std::end(OrderNames)};
}

Expected<uint64_t> readSize(StringRef Text) {
  uint64_t Size = 0;
  if (Text.getAsInteger(10, Size) || !Size || Size > UINT64_MAX / UsualStretch)
    return createStringError("a size is a whole number above 0, not '" + Text +
                             "'");
  return Size;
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
        {{"SIZE=PATH",
          "An input's size, and the profile or directory of its run",
          &RunWords},
         {"--fail-above", "Exit with status 1 if any function grows faster",
          &LimitName, "ORDER", orderNames()},
         {"--allow-incomplete", "Take a profile that was cut short",
          &AllowsIncomplete},
         {"--predict",
          "The size to predict for (default: 10 times the largest)", &LaterWord,
          "SIZE"},
         {"--limit", "Show at most this many rows", &MostRows, "N"},
         {"--all", "Show every row", &All},
         {"--json", "Print everything, for a script", &Json}});
    Inputs.declareMetric(Options, "What to follow (default: cycles)");
    Inputs.declareFilters(Options);
    Output.declare(Options);
    return Options;
  }

  Error run() override {
    if (Error E = readRuns())
      return E;
    auto [Largest, ItsPath] = *Runs.rbegin();
    Expected<uint64_t> Later =
        LaterWord.empty() ? Largest * UsualStretch : readSize(LaterWord);
    if (!Later)
      return Later.takeError();
    GrowthSeries Series(std::vector<uint64_t>(make_first_range(Runs).begin(),
                                              make_first_range(Runs).end()));
    Inputs.Files.Paths = {ItsPath};
    Inputs.ReadsLines = false;
    for (auto [I, Run] : enumerate(drop_end(Runs))) {
      Comparable Loaded;
      const Sides<std::string> Paths{Run.second, ItsPath};
      Expected<MetricId> Of = load(Paths, Loaded);
      if (!Of)
        return Of.takeError();
      Sides<Flat> Flats{flatten(*Loaded.Old), flatten(Loaded.New)};
      Diff D(Loaded.both(), {&Flats.Old, &Flats.New}, Loaded.Files, *Of);
      if (areOfDifferentPrograms(D))
        return createStringError(
            Paths.Old + " and " + Paths.New +
            " are of different programs: few functions are in both");
      Series.add(D);
      if (I + 2 == Runs.size())
        return show(Loaded.New, Series.finish(D, *Later));
    }
    return Error::success();
  }

  int waitStatus() const override { return W_EXITCODE(HasFailed, 0); }

private:
  Error readRuns() {
    for (StringRef Word : RunWords) {
      auto [Number, Path] = Word.split('=');
      if (Path.empty())
        return createStringError(
            "a run is SIZE=PATH, as in 1000=small/, not '" + Word + "'");
      Expected<uint64_t> Size = readSize(Number);
      if (!Size)
        return Size.takeError();
      if (!Runs.try_emplace(*Size, Path).second)
        return createStringError(
            "the size " + Number +
            " is given twice; each run needs a size of its own");
    }
    if (Runs.size() < FewestSizes)
      return createStringError(
          formatv("it takes runs at {0} sizes or more to tell an order, and 5 "
                  "are better; got {1}",
                  FewestSizes, Runs.size()));
    return Error::success();
  }

  Expected<MetricId> load(const Sides<std::string> &Paths,
                          Comparable &Loaded) const {
    if (Error E = Inputs.loadFiltered(Paths.Old).moveInto(Loaded))
      return E;
    MetricId Of = metric::Cycles;
    for (Side S : BothSides) {
      Profile &P = S == Side::Old ? *Loaded.Old : Loaded.New;
      if (Error E =
              findMetric(P, Inputs.Metric.empty() ? "cycles" : Inputs.Metric)
                  .moveInto(Of))
        return createStringError(Paths[S] + ": " + toString(std::move(E)));
      for (const profile::Set &Set : P.Sets)
        if (std::string Loss = findLoss(P, Set, Of);
            !Loss.empty() && Set.IsSelected && !AllowsIncomplete)
          return createStringError(
              Set.Path + " is incomplete: " + Loss +
              "; if that is expected, add --allow-incomplete");
      if (!Json)
        liftHeapToUsers(P, Of);
    }
    return Of;
  }

  Error show(Profile &P, const Growth &Found) {
    if (Found.Rows.empty())
      return createStringError("no function of the largest run has any " +
                               P.Metrics[Found.Of].Name +
                               (P.LeftOut ? " left after the filters" : ""));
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
    return Error::success();
  }

  std::vector<std::string> RunWords;
  std::string LimitName, LaterWord;
  unsigned MostRows = 0;
  bool AllowsIncomplete = false, All = false, Json = false;
  InputOptions Inputs;
  PageOptions Output;

  std::map<uint64_t, std::string> Runs;
  bool HasFailed = false;
};

} // namespace

std::unique_ptr<Command> makeGrowthCommand() {
  return std::make_unique<GrowthCommand>();
}

} // namespace footfall::cli
