// The options that several subcommands take.

#ifndef FOOTFALL_CLI_OPTIONS_SHAREDOPTIONS_H
#define FOOTFALL_CLI_OPTIONS_SHAREDOPTIONS_H

#include "cli/options/InputOptions.h"
#include "report/format/Table.h"

namespace footfall::cli {

struct PageOptions {
  unsigned Width = 0;
  bool FullNames = false;
  std::string Names = "short", Colour = "auto";

  void declare(std::vector<Option> &Options);
  /// Gives the functions the names that the user asked for.
  void label(profile::Profile &P) const;
  /// Standard output.
  report::Page page() const;
  /// For text that will end up at the descriptor \p Fd.
  report::Page page(llvm::raw_ostream &Out, int Fd) const;
};

/// The rows of the terminal on standard output, or zero.
unsigned terminalRows();

/// A command that loads the profiles in PATH... and prints something of them.
class ProfileCommand : public Command {
public:
  std::vector<Option> options() final;
  llvm::Error run() final;

protected:
  virtual std::vector<Option> ownOptions() = 0;
  /// Each takes time or memory in a large profile.
  virtual bool readsLines() const = 0;
  virtual bool readsSystemLines() const { return false; }
  virtual bool showsLabels() const = 0;
  /// The one to lead with, where the user has named none.
  virtual std::optional<profile::MetricId>
  chooseMetric(const profile::Profile &P) const {
    return P.Chosen;
  }
  /// Whether it ranks functions for a person to read.
  virtual bool ranksForPeople() const { return false; }
  virtual llvm::Error show(const report::Page &To,
                           const profile::Profile &P) = 0;
  bool wasGivenMetric() const { return !Inputs.Metric.empty(); }

private:
  InputOptions Inputs;
  std::string From, To;
  PageOptions Output;
};

} // namespace footfall::cli

#endif
