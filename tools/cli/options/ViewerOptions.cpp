// The old profile of a comparison is read just as the new one is.

#include "cli/options/ViewerOptions.h"
#include "analysis/filter/Choice.h"
#include "analysis/totals/Lookup.h"
#include "report/growth/GrowthView.h"

using namespace llvm;

namespace footfall::cli {

void ViewerOptions::declare(std::vector<Option> &Options, StringRef Suffix) {
  Options.push_back(
      {"--base", ("Compare with this older profile; repeatable" + Suffix).str(),
       &Base, "PATH"});
  Options.push_back(
      {"--growth",
       ("Plot how cost grows over these runs; repeatable" + Suffix).str(),
       &Growth.RunWords, "SIZE=PATH"});
  Options.push_back(
      {"--source-root",
       ("Also allow sources to be read below here; repeatable" + Suffix).str(),
       &Roots, "DIR"});
}

StringRef ViewerOptions::firstGiven() const {
  return !Base.empty()              ? "--base"
         : !Roots.empty()           ? "--source-root"
         : !Growth.RunWords.empty() ? "--growth"
                                    : "";
}

Error ViewerOptions::supplyPath(std::vector<std::string> &Paths) const {
  return Paths.empty() && !Growth.RunWords.empty()
             ? Growth.largestPath().moveInto(Paths.emplace_back())
             : Error::success();
}

static Error plotGrowth(const GrowthOptions &Runs, const InputOptions &Inputs,
                        std::string &Json) {
  // The page shows only the first few.
  constexpr size_t MostRows = 8;
  Expected<GrowthOptions::Result> Measured = Runs.measure(Inputs);
  if (!Measured)
    return createStringError("--growth: " + toString(Measured.takeError()));
  analysis::Growth &Found = Measured->Found;
  Found.Rows.resize(std::min(Found.Rows.size(), MostRows));
  Found.Loops.resize(std::min(Found.Loops.size(), MostRows));
  raw_string_ostream Out(Json);
  report::printGrowthJson(Out, {Measured->P, Found});
  return Error::success();
}

Expected<viewer::Opening> ViewerOptions::open(InputOptions Inputs) const {
  if (Error E = supplyPath(Inputs.Files.Paths))
    return E;
  std::string Plot;
  if (!Growth.RunWords.empty())
    if (Error E = plotGrowth(Growth, Inputs, Plot))
      return E;
  Inputs.Files.KeepsFlows = true;
  Inputs.Files.TimedLines = input::Lines::Own;
  viewer::Opening Page{.Given = Inputs.Filters,
                       .Metric = Inputs.Metric,
                       .Paths = {Base, Inputs.Files.Paths},
                       .GrowthJson = std::move(Plot)};
  if (Error E = Inputs.loadBeside(Base).moveInto(Page.Read))
    return E;
  analysis::Profiles Both = Page.Read.both();
  if (Page.Read.Applied.isEmpty())
    if (Error E = analysis::choose(Both, Page.Given).takeError())
      return E;
  for (analysis::Side S : sidesOf(Both))
    if (!Page.Metric.empty())
      if (Error E = analysis::findMetric(*Both[S], Page.Metric).takeError())
        return createStringError("--metric: " + toString(std::move(E)));

  for (const std::string &Program : Inputs.Files.Executables)
    Page.Words.insert(Page.Words.end(), {"--executable", Program});
  if (!Inputs.Files.Event.empty())
    Page.Words.insert(Page.Words.end(), {"--event", Inputs.Files.Event});
  if (Inputs.GroupsTemplates)
    Page.Words.emplace_back("--group-templates");
  if (Inputs.SplitsInlined)
    Page.Words.emplace_back("--inlined");
  return Page;
}

} // namespace footfall::cli
