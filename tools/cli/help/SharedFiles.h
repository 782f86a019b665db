// The files for a prefix's share directory that are made from the commands.

#ifndef FOOTFALL_CLI_HELP_SHAREDFILES_H
#define FOOTFALL_CLI_HELP_SHAREDFILES_H

#include "cli/options/OptionTable.h"

namespace footfall::cli {

/// Writes the man pages and the completion scripts below \p Share.
llvm::Error writeSharedFiles(CommandList All, llvm::StringRef Share);

} // namespace footfall::cli

#endif
