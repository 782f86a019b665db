// The options that the viewer takes both as a server and as one HTML file.

#ifndef FOOTFALL_CLI_OPTIONS_VIEWEROPTIONS_H
#define FOOTFALL_CLI_OPTIONS_VIEWEROPTIONS_H

#include "cli/options/GrowthOptions.h"
#include "viewer/session/Opening.h"

namespace footfall::cli {

struct ViewerOptions {
  std::vector<std::string> Base, Roots;
  GrowthOptions Growth;

  /// \p Suffix goes after each one's help.
  void declare(std::vector<Option> &Options, llvm::StringRef Suffix = "");
  /// Empty if none was.
  llvm::StringRef firstGiven() const;

  /// With --growth, the usual profile is the largest run's.
  llvm::Error supplyPath(std::vector<std::string> &Paths) const;
  /// Reads the profiles, and checks the filters and the metric against them.
  llvm::Expected<viewer::Opening> open(InputOptions Inputs) const;
};

} // namespace footfall::cli

#endif
