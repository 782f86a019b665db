// What the subcommands that read a timeline have in common.

#ifndef FOOTFALL_CLI_OPTIONS_TIMELINEOPTIONS_H
#define FOOTFALL_CLI_OPTIONS_TIMELINEOPTIONS_H

#include "analysis/timeline/Durations.h"
#include "analysis/timeline/Replay.h"
#include "cli/options/InputOptions.h"

namespace footfall::cli {

/// From --from and --to, either of which may be empty.
llvm::Expected<analysis::TimeRange> readRange(llvm::StringRef From,
                                              llvm::StringRef To);

/// Nothing without a timeline, or if it is long and nobody has asked.
llvm::Expected<std::optional<analysis::Durations>>
findDurations(const profile::Profile &P, bool IsAskedFor);

/// The filters that only a timeline has.
class ExcerptOptions {
public:
  void declare(std::vector<Option> &Options);

  /// The flag of one of them that was given, or else empty.
  llvm::StringRef firstGiven() const;

  /// Loads the profile into \p P, which the result refers to. The filters
  /// of \p Inputs apply to its timeline, and not to its figures.
  llvm::Expected<analysis::Excerpt> load(const InputOptions &Inputs,
                                         profile::Profile &P) const;

private:
  llvm::Error readLimits(analysis::CallFilter &Filter) const;
  llvm::Error chooseFunctions(const profile::Profile &P,
                              analysis::CallFilter &Filter) const;

  std::vector<std::string> Functions;
  unsigned Depth = UINT32_MAX;
  std::string From, To, MinDuration;
};

} // namespace footfall::cli

#endif
