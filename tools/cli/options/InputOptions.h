// The options that say which profile a subcommand works on, and which part of
// it.

#ifndef FOOTFALL_CLI_OPTIONS_INPUTOPTIONS_H
#define FOOTFALL_CLI_OPTIONS_INPUTOPTIONS_H

#include "analysis/filter/Filter.h"
#include "analysis/source/Sources.h"
#include "cli/options/Command.h"
#include "input/Load.h"

namespace footfall::cli {

class InputOptions {
public:
  input::Selection Files;
  analysis::Filters Filters;
  /// False saves the memory that it takes for lines to follow the filters.
  bool ReadsLines = true;

  /// PATH..., and what it takes to read imported files.
  void declarePaths(std::vector<Option> &Options);
  void declareFilters(std::vector<Option> &Options);

  /// Reads Files, with progress on a terminal, and applies Filters.
  llvm::Expected<profile::Profile> load() const;
};

class SourceOptions {
public:
  void declare(std::vector<Option> &Options);
  llvm::Expected<analysis::PathMap> map() const;

private:
  std::vector<std::string> Rules;
};

} // namespace footfall::cli

#endif
