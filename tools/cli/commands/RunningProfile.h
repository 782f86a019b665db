// Finds the files in which a running program keeps its profile.

#ifndef FOOTFALL_CLI_COMMANDS_RUNNINGPROFILE_H
#define FOOTFALL_CLI_COMMANDS_RUNNINGPROFILE_H

#include "trace/Trace.h"

#include "llvm/Support/Error.h"

namespace footfall::cli {

/// A save renames the file, so it has to be looked for every time. \p Pid may
/// also be that of a "footfall run".
llvm::Expected<std::string> findLiveFile(unsigned Pid);

/// Paths in which a live file stands for all the sets of its process: those
/// that it has saved in that directory, and the one that it is recording.
class FollowedPaths {
public:
  /// Which files are live is decided now, and for good. With \p AreLive, all
  /// were a moment ago, though a save may have come since.
  FollowedPaths(llvm::ArrayRef<std::string> Paths, bool AreLive);

  std::vector<std::string> list() const;

private:
  struct Followed {
    /// It is no longer the live file's once the process has saved.
    std::string Path;
    std::optional<trace::Process> Running;
  };
  std::vector<Followed> All;
};

} // namespace footfall::cli

#endif
