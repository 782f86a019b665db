// Finds the file in which a running program keeps its profile.

#ifndef FOOTFALL_CLI_COMMANDS_RUNNINGPROFILE_H
#define FOOTFALL_CLI_COMMANDS_RUNNINGPROFILE_H

#include "llvm/Support/Error.h"

namespace footfall::cli {

/// A save renames the file, so it has to be looked for every time. \p Pid may
/// also be that of a "footfall run".
llvm::Expected<std::string> findLiveFile(unsigned Pid);

} // namespace footfall::cli

#endif
