// What the subcommands that use the rewriter share.

#ifndef FOOTFALL_CLI_REWRITING_H
#define FOOTFALL_CLI_REWRITING_H

#include "cli/Command.h"
#include "rewrite/Rewrite.h"

namespace footfall::cli {

Option granularityOption(std::string &Value);

/// PREFIX/lib/footfall, wherever this program really is.
llvm::Expected<std::string> findRuntimeDirectory();

/// "left 'f' alone: it is too short to hold a jump".
std::string describe(const rewrite::LeftAlone &Function);

} // namespace footfall::cli

#endif
