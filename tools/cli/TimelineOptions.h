// What the subcommands that read a timeline have in common.

#ifndef FOOTFALL_CLI_TIMELINEOPTIONS_H
#define FOOTFALL_CLI_TIMELINEOPTIONS_H

#include "analysis/Durations.h"
#include "analysis/Replay.h"
#include "cli/Command.h"

namespace footfall::cli {

/// Says how to get a timeline, if \p P has none.
llvm::Error requireTimeline(const profile::Profile &P);

/// Nothing without a timeline, or if it is long and nobody has asked.
llvm::Expected<std::optional<analysis::Durations>>
findDurations(const profile::Profile &P, bool IsAskedFor);

/// PATH... and the filters.
class ExcerptOptions {
public:
  void declare(std::vector<Option> &Options);

  /// Loads the profile into \p P, which the result refers to.
  llvm::Expected<analysis::Excerpt> load(profile::Profile &P) const;

private:
  llvm::Error readLimits(analysis::CallFilter &Filter) const;
  llvm::Error chooseFunctions(const profile::Profile &P,
                              analysis::CallFilter &Filter) const;
  llvm::Error chooseTracks(const profile::Profile &P,
                           analysis::Excerpt &Part) const;

  std::vector<std::string> Paths, Threads, Functions;
  unsigned Depth = UINT32_MAX;
  std::string From, To, MinDuration;
};

} // namespace footfall::cli

#endif
