// Reads runs at several sizes, for footfall growth and for the viewer.

#ifndef FOOTFALL_CLI_OPTIONS_GROWTHOPTIONS_H
#define FOOTFALL_CLI_OPTIONS_GROWTHOPTIONS_H

#include "analysis/growth/Growth.h"
#include "cli/options/InputOptions.h"

namespace footfall::cli {

struct GrowthOptions {
  /// Each is SIZE=PATH.
  std::vector<std::string> RunWords;
  /// Empty for the usual size to predict for.
  std::string LaterWord;
  bool AllowsIncomplete = false;
  /// As liftHeapToUsers does.
  bool LiftsHeap = true;

  struct Result {
    /// Of the largest run.
    profile::Profile P;
    analysis::Growth Found;
  };
  llvm::Expected<std::string> largestPath() const;
  llvm::Expected<Result> measure(InputOptions Inputs) const;
};

} // namespace footfall::cli

#endif
