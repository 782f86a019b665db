// Every subcommand that reads a profile takes these, with the same meaning.

#include "cli/options/InputOptions.h"
#include "cli/options/ProgressLine.h"

using namespace llvm;

namespace footfall::cli {

void InputOptions::declarePaths(std::vector<Option> &Options) {
  Options.push_back({"PATH",
                     "Profiles and directories to add up (default: the newest "
                     "run here)",
                     &Files.Paths});
  Options.push_back({"--executable",
                     "The program that goes with gmon.out; repeatable",
                     &Files.Executables, "PROGRAM"});
  Options.push_back({"--event",
                     "The callgrind event or pprof sample type to read",
                     &Files.Event, "NAME"});
}

void InputOptions::declareFilters(std::vector<Option> &Options) {
  analysis::Filters &F = Filters;
  Options.insert(
      Options.end(),
      {{"--filter", "Only functions with this text in their names", &F.Text,
        "TEXT"},
       {"--focus", "Only stacks that have this function; a name or a glob",
        &F.Focus, "NAME"},
       {"--ignore", "Only stacks that do not have this function", &F.Ignore,
        "NAME"},
       {"--hide", "Charge this function's own cost to its callers", &F.Hide,
        "NAME"},
       {"--module", "Hide the functions of all other modules", &F.Modules,
        "NAME"},
       {"--hide-module", "Hide this module's functions", &F.HiddenModules,
        "NAME"},
       {"--collapse-module", "Show only this module's entry points",
        &F.CollapsedModules, "NAME"},
       {"--thread", "Only threads with this id or name; a glob", &F.Threads,
        "NAME"},
       {"--process", "Only processes with this id or program; a glob",
        &F.Processes, "NAME"},
       {"--host", "Only processes on this host; a glob", &F.Hosts, "NAME"},
       {"--rank", "Only these MPI ranks, such as 0,4-7", &F.Ranks, "RANKS"},
       {"--group-templates", "Make one function of a template's instantiations",
        &F.GroupsTemplates},
       {"--inlined", "Show inlined functions as functions", &F.SplitsInlined}});
}

Expected<profile::Profile> InputOptions::load() const {
  ProgressLine Bar("reading");
  input::Selection Wanted = Files;
  Wanted.KeepsFlows |=
      Filters.SplitsInlined || (ReadsLines && !Filters.isEmpty());
  Wanted.Tell = Bar.listener();
  Expected<profile::Profile> Whole = input::load(Wanted);
  if (!Whole || Filters.isEmpty())
    return Whole;
  return analysis::applyFilters(*Whole, Filters);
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
