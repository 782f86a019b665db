// The work that a process leaves to its keeper.

#ifndef FOOTFALL_RUNTIME_KEEPER_JOBS_H
#define FOOTFALL_RUNTIME_KEEPER_JOBS_H

#include <stdint.h>

namespace footfall::rt {

/// Each with its arguments.
enum class Job : uint32_t {
  Nothing,
  /// The caller is a new thread, whose addresses are to be sampled.
  Watch,
  /// The bytes that the arena needs.
  Grow,
  /// Whether to record.
  SetOn,
  /// Options::RecordSystemCalls, and Options::RecordLibraryLoading.
  SetSwitches,
  Clear,
  Save,
  /// The process's descriptor of a file that it has delivered.
  BeginSave,
  /// Whether that file has its name.
  EndSave,
  /// A Text that is yet to be published.
  Annotate,
  /// A Stream, and the position that it waits for.
  MakeRoom,
  /// A place in an inherited node.
  InheritNode,
  /// An inherited Unit.
  InheritUnit,
  /// The process's descriptor of a socket for its children.
  Listen,
  /// The file::Ending that may be about to come.
  PrepareToVanish,
  /// The file::Ending, and its detail.
  Finish,
};

struct Request {
  Job What;
  /// The Thread record of the caller, which is not charged for the job's time.
  uint32_t Caller;
  uint64_t First, Second;
};

/// In the keeper, or in a process that has none. It trusts no argument.
bool perform(const Request &Asked);

} // namespace footfall::rt

#endif
