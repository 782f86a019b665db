// The options that say which profile a subcommand works on, and which part of
// it.

#ifndef FOOTFALL_CLI_OPTIONS_INPUTOPTIONS_H
#define FOOTFALL_CLI_OPTIONS_INPUTOPTIONS_H

#include "analysis/diff/Comparable.h"
#include "analysis/source/Sources.h"
#include "cli/options/Command.h"
#include "input/Load.h"

namespace footfall::cli {

class InputOptions {
public:
  input::Selection Files;
  analysis::Filters Filters;
  bool GroupsTemplates = false, SplitsInlined = false;
  std::string Metric;
  /// False saves the memory that it takes for lines to follow the filters.
  bool ReadsLines = true;

  /// PATH..., and what it takes to read imported files.
  void declarePaths(std::vector<Option> &Options);
  /// The second alone.
  void declareImports(std::vector<Option> &Options);
  void declareFilters(std::vector<Option> &Options);
  void declareMetric(std::vector<Option> &Options, llvm::StringRef Help);

  /// Reads Files, with progress on a terminal, and does all that the options
  /// say.
  llvm::Expected<profile::Profile> load() const;
  /// The same, with \p Base for the old side unless it is empty, and with no
  /// metric chosen. It leaves the filters to the caller if it can.
  llvm::Expected<analysis::Comparable>
  loadBeside(llvm::ArrayRef<std::string> Base) const;
  /// As loadBeside, with the filters applied.
  llvm::Expected<analysis::Comparable>
  loadFiltered(llvm::ArrayRef<std::string> Base) const;

private:
  llvm::Expected<profile::Profile>
  read(input::Selection Wanted, llvm::ArrayRef<std::string> Paths) const;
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
