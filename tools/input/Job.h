// Finds the ranks of one parallel job among the runs in a directory.

#ifndef FOOTFALL_INPUT_JOB_H
#define FOOTFALL_INPUT_JOB_H

#include "trace/Trace.h"

namespace footfall::input {

/// One rank's processes, or those of a run that is no part of a job.
struct RunFiles {
  /// The process that the others descend from, over all its saves.
  trace::Process Top;
  std::vector<std::string> Paths;
};

/// The last of \p Runs, and the other ranks of its job if it has one. The runs
/// are in the order in which they started, and there is at least one.
std::vector<const RunFiles *> newestJob(llvm::ArrayRef<RunFiles> Runs);

} // namespace footfall::input

#endif
