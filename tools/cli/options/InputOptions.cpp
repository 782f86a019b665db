// Every subcommand that reads a profile takes these, with the same meaning.

#include "cli/options/InputOptions.h"
#include "analysis/diff/Unify.h"
#include "analysis/filter/Inlined.h"
#include "analysis/filter/Templates.h"
#include "analysis/totals/Lookup.h"
#include "cli/options/ProgressLine.h"

using namespace llvm;

namespace footfall::cli {

void InputOptions::declarePaths(std::vector<Option> &Options) {
  Options.push_back({"PATH",
                     "Profiles and directories to add up (default: the newest "
                     "run here)",
                     &Files.Paths});
  declareImports(Options);
}

void InputOptions::declareImports(std::vector<Option> &Options) {
  Options.push_back({"--executable",
                     "The program that goes with gmon.out; repeatable",
                     &Files.Executables, "PROGRAM"});
  Options.push_back(
      {"--event",
       "The event of perf or callgrind, or the pprof sample type, to lead with",
       &Files.Event, "NAME"});
}

void InputOptions::declareFilters(std::vector<Option> &Options) {
  Options.push_back({"--filter", "Only functions with this text in their names",
                     &Filters.Text, "TEXT"});
  for (const analysis::FilterFlag &Flag : analysis::filterFlags())
    Options.push_back({("--" + Flag.Name).str(), Flag.Help.str(),
                       &(Filters.*Flag.Patterns), Flag.Placeholder.str()});
  Options.push_back({"--group-templates",
                     "Make one function of a template's instantiations",
                     &GroupsTemplates});
  Options.push_back(
      {"--inlined", "Show inlined functions as functions", &SplitsInlined});
}

void InputOptions::declareMetric(std::vector<Option> &Options, StringRef Help) {
  Option New{"--metric", Help.str(), &Metric, "NAME"};
  New.TakesOthers = true;
  for (const profile::Metric &M : profile::MetricList())
    New.Choices.push_back(M.Name);
  Options.push_back(std::move(New));
}

Expected<profile::Profile>
InputOptions::read(input::Selection Wanted, ArrayRef<std::string> Paths) const {
  ProgressLine Bar("reading");
  Wanted.Paths = Paths;
  Wanted.KeepsFlows |=
      SplitsInlined ||
      (ReadsLines && (Filters.cutsStacks() || Filters.cutsThreads()));
  if (SplitsInlined || ReadsLines)
    Wanted.TimedLines = std::max(Wanted.TimedLines, input::Lines::Own);
  Wanted.Tell = Bar.listener();
  Expected<profile::Profile> Whole = input::load(Wanted);
  if (!Whole || !SplitsInlined)
    return Whole;
  return analysis::splitInlined(*Whole);
}

Expected<analysis::Comparable>
InputOptions::loadBeside(ArrayRef<std::string> Base) const {
  analysis::Comparable Read;
  input::Pipes Copies;
  input::Selection Wanted = Files;
  Wanted.Copies = &Copies;
  if (!Base.empty())
    if (Error E = read(Wanted, Base).moveInto(Read.Old))
      return E;
  if (Error E = read(Wanted, Files.Paths).moveInto(Read.New))
    return E;
  if (Read.Old && !analysis::treatProbesAlike(*Read.Old, Read.New)) {
    Wanted.KeepsProbeTime = true;
    for (auto [P, Paths] : {std::pair(&*Read.Old, Base),
                            std::pair(&Read.New, ArrayRef(Files.Paths))})
      if (Error E = P->ProbeRatio > 0 ? read(Wanted, Paths).moveInto(*P)
                                      : Error::success())
        return E;
    Read.New.KeepsProbesToCompare = true;
  }
  if (GroupsTemplates) {
    // A pattern may name one instantiation, so it cannot wait.
    if (Error E = Read.filter(Filters, /*AreUnified=*/false))
      return E;
    analysis::groupTemplates(Read.New);
    if (Read.Old)
      analysis::groupTemplates(*Read.Old);
  }
  if (Read.Old)
    Read.Files = analysis::unify(*Read.Old, Read.New);
  return Read;
}

Expected<analysis::Comparable>
InputOptions::loadFiltered(ArrayRef<std::string> Base) const {
  Expected<analysis::Comparable> Read = loadBeside(Base);
  if (Read && Read->Applied.isEmpty())
    if (Error E = Read->filter(Filters))
      return E;
  return Read;
}

Expected<profile::Profile> InputOptions::load() const {
  Expected<analysis::Comparable> Read = loadFiltered({});
  if (!Read)
    return Read.takeError();
  if (!Metric.empty())
    if (Error E =
            analysis::findMetric(Read->New, Metric).moveInto(Read->New.Chosen))
      return createStringError("--metric: " + toString(std::move(E)));
  return std::move(Read->New);
}

void SourceOptions::declare(std::vector<Option> &Options) {
  Options.push_back(
      {"--source-map",
       "Look for sources that were built in OLD in NEW; repeatable", &Rules,
       "OLD=NEW"});
}

Expected<analysis::PathMap> SourceOptions::map() const {
  analysis::PathMap Map;
  for (StringRef Rule : Rules) {
    if (!Rule.contains('='))
      return createStringError("--source-map needs OLD=NEW, not '" + Rule +
                               "'");
    Map.emplace_back(Rule.split('=').first, Rule.split('=').second);
  }
  return Map;
}

} // namespace footfall::cli
