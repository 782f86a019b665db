// The old profile of a comparison is read just as the new one is.

#include "cli/options/ViewerOptions.h"
#include "analysis/filter/Choice.h"
#include "analysis/totals/Lookup.h"

using namespace llvm;

namespace footfall::cli {

void ViewerOptions::declare(std::vector<Option> &Options, StringRef Suffix) {
  Options.push_back(
      {"--base", ("Compare with this older profile; repeatable" + Suffix).str(),
       &Base, "PATH"});
  Options.push_back(
      {"--source-root",
       ("Also allow sources to be read below here; repeatable" + Suffix).str(),
       &Roots, "DIR"});
}

StringRef ViewerOptions::firstGiven() const {
  return !Base.empty() ? "--base" : !Roots.empty() ? "--source-root" : "";
}

Expected<viewer::Opening> ViewerOptions::open(InputOptions Inputs) const {
  Inputs.Files.KeepsFlows = true;
  Inputs.Files.TimedLines = input::Lines::Own;
  viewer::Opening Page{.Given = Inputs.Filters,
                       .Metric = Inputs.Metric,
                       .Paths = {Base, Inputs.Files.Paths}};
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
