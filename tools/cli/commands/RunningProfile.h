// Finds the files in which a running program keeps its profile.

#ifndef FOOTFALL_CLI_COMMANDS_RUNNINGPROFILE_H
#define FOOTFALL_CLI_COMMANDS_RUNNINGPROFILE_H

#include "trace/Trace.h"

#include "llvm/Support/Error.h"

namespace footfall::cli {

/// That of the process, and then those of its running descendants. It need have
/// none itself, as a "footfall run" has not. A save renames a file, so they
/// have to be looked for every time.
llvm::Expected<std::vector<std::string>> findLiveFiles(unsigned Pid);

/// Paths in which a live file stands for all the sets of its process: those
/// that it has saved in that directory, and the one that it is recording.
class FollowedPaths {
public:
  /// Which files are live is decided now, and for good. With \p AreLive, all
  /// were a moment ago, though a save may have come since. Each then stands for
  /// its process's descendants too.
  FollowedPaths(llvm::ArrayRef<std::string> Paths, bool AreLive);

  std::vector<std::string> list() const;

private:
  struct Followed {
    /// It is no longer the live file's once the process has saved.
    std::string Path;
    std::optional<trace::Process> Running;
  };
  std::vector<Followed> All;
  bool HasDescendants;
};

} // namespace footfall::cli

#endif
