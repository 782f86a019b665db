// What the runtime reads from /proc. All of it is optional: without /proc, the
// answers are empty.

#ifndef FOOTFALL_RUNTIME_PROCFS_H
#define FOOTFALL_RUNTIME_PROCFS_H

#include "Strings.h"

namespace footfall::rt {

/// From a stat file; see proc(5).
struct TaskStatus {
  /// 'R' running or ready to, 'Z' ended, and so on; zero if unknown.
  char State = '\0';
  uint64_t Parent = 0;
  uint64_t NumThreads = 0;
  uint64_t StartTicks = 0;
  uint64_t ResidentPages = 0;
  uint64_t WaitStatus = 0;
};

/// Of this process's first thread.
TaskStatus ownStatus();
TaskStatus processStatus(uint64_t Pid);
TaskStatus threadStatus(uint64_t Tid);

/// Whether the thread is blocked in a system call, and in which.
bool readSystemCall(uint64_t Tid, uint64_t &Number);

/// Like readSmallFile. The name ends in a newline.
uint64_t readThreadName(uint64_t Tid, char *Buffer, uint64_t Capacity);

/// Gives the calling thread the first thread's user and group. The C library
/// changes them for the threads that it knows, and the keeper is not one.
void followCredentials();

} // namespace footfall::rt

#endif
