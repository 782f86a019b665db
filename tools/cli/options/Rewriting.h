// What the subcommands that use the rewriter share.

#ifndef FOOTFALL_CLI_OPTIONS_REWRITING_H
#define FOOTFALL_CLI_OPTIONS_REWRITING_H

#include "cli/options/Command.h"
#include "rewrite/Rewrite.h"

namespace footfall::cli {

/// Where the runtime and Footfall's other libraries are.
std::string privateDirectory();

/// Which probes to add.
struct ProbeOptions {
  std::string Granularity, Mode;
  unsigned UntimedBelow = 0;
  std::vector<std::string> Include, Exclude;

  void declare(std::vector<Option> &Options);
  /// It fills in the runtime's directory too.
  llvm::Error applyTo(rewrite::Options &Wanted) const;
};

/// "left 'f' alone: it is too short to hold a jump".
std::string describe(const rewrite::LeftAlone &Function);

} // namespace footfall::cli

#endif
