// The scripts that complete footfall's command line in a shell.

#ifndef FOOTFALL_CLI_HELP_COMPLETION_H
#define FOOTFALL_CLI_HELP_COMPLETION_H

#include "cli/options/OptionTable.h"

namespace footfall::cli {

void writeBashCompletion(CommandList All, llvm::raw_ostream &Out);
void writeZshCompletion(CommandList All, llvm::raw_ostream &Out);

} // namespace footfall::cli

#endif
