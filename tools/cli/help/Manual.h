// The man pages of footfall and its commands.

#ifndef FOOTFALL_CLI_HELP_MANUAL_H
#define FOOTFALL_CLI_HELP_MANUAL_H

#include "cli/options/OptionTable.h"

namespace footfall::cli {

/// These are in the top-level help as well.
constexpr llvm::StringLiteral FirstExamples =
    "  make CC=footfall-cc CXX=footfall-c++ && ./prog && footfall report\n"
    "  footfall run -- ./prog args\n"
    "  footfall report --help";

void writeOverviewPage(CommandList All, llvm::raw_ostream &Out);
void writeCommandPage(Command &C, llvm::raw_ostream &Out);

} // namespace footfall::cli

#endif
