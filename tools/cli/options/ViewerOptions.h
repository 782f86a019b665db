// The options that the viewer takes both as a server and as one HTML file.

#ifndef FOOTFALL_CLI_OPTIONS_VIEWEROPTIONS_H
#define FOOTFALL_CLI_OPTIONS_VIEWEROPTIONS_H

#include "cli/options/InputOptions.h"

namespace footfall::cli {

struct ViewerOptions {
  std::vector<std::string> Base, Roots;

  /// \p Suffix goes after each one's help.
  void declare(std::vector<Option> &Options, llvm::StringRef Suffix = "");
  /// Empty if none was.
  llvm::StringRef firstGiven() const;

  /// With the filters of \p Inputs. Nothing without --base.
  llvm::Expected<std::optional<profile::Profile>>
  loadBase(InputOptions Inputs) const;
};

} // namespace footfall::cli

#endif
