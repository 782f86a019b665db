// What /proc says about a process.

#ifndef FOOTFALL_RUN_PROCESSSTATUS_H
#define FOOTFALL_RUN_PROCESSSTATUS_H

#include <cstdint>
#include <sys/types.h>

namespace footfall::run {

struct ProcessStatus {
  bool IsStopped = false;
  /// As in trace::ProcessId. Zero if there is no such process.
  uint64_t StartTicks = 0;
};

ProcessStatus statusOf(pid_t Pid);

} // namespace footfall::run

#endif
