// Every subcommand that reads a profile takes these, with the same meaning.

#include "cli/InputOptions.h"

using namespace llvm;

namespace footfall::cli {

void InputOptions::declarePaths(std::vector<Option> &Options) {
  Options.push_back({"PATH",
                     "Profiles and directories to add up (default: the newest "
                     "run here)",
                     &Files.Paths});
}

void InputOptions::declareFilters(std::vector<Option> &Options) {
  Options.push_back({"--thread",
                     "Only threads with this id or name; a glob, "
                     "and repeatable",
                     &Files.Threads, "NAME"});
}

Expected<profile::Profile> InputOptions::load() const {
  return profile::load(Files);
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
