// The process that a keeper keeps, as it is seen from outside. In a process
// that has no keeper, it is that process itself.

#ifndef FOOTFALL_RUNTIME_KEEPER_SUBJECT_H
#define FOOTFALL_RUNTIME_KEEPER_SUBJECT_H

#include "system/ProcFs.h"

#include "footfall/format/File.h"

#include <linux/capability.h>

namespace footfall::rt::subject {

/// \p Pid is the keeper's number for it, and \p OwnPid its own. \p Memory is a
/// descriptor of its memory, or negative.
void watch(int Pid, int OwnPid, long Memory);

/// Whether its memory is open to the keeper.
bool isVisible();

/// What is not there is left as it was, or is zero.
void read(uint64_t Address, void *Copy, uint64_t Size);
template <typename T> T read(uint64_t Address) {
  T Copy{};
  read(Address, &Copy, sizeof(Copy));
  return Copy;
}

TaskStatus status();

/// The number under which /proc has one of its threads, or zero.
uint64_t findThread(uint32_t Tid);

/// The keeper's own number for one of its threads, or zero. Without \p Tid, it
/// is the first thread's.
int threadForKeeper(uint32_t Tid = 0);

void searchMappings(bool (*Visit)(const Mapping &, void *), void *Argument);

/// A copy of one of its descriptors, or a negative number.
long takeDescriptor(int Number);

/// By the keeper's number for it.
bool is(int Pid);

/// Starts a thread that rings the keeper's bell as soon as the process ends.
void ringAtEnd();
bool hasRung();

/// Whether it has ended, or has become another program.
bool hasGone();

struct Ending {
  file::Ending How;
  uint32_t Detail;
};
/// Once it has gone.
Ending findEnding();

/// While one exists, the keeper has no right to a file that the process has
/// given up. It is for reading at a path from the arena.
class WithItsRights {
public:
  explicit WithItsRights(bool IsNeeded);
  WithItsRights(const WithItsRights &) = delete;
  WithItsRights &operator=(const WithItsRights &) = delete;
  ~WithItsRights();

private:
  bool HasChanged = false;
  uint32_t User = 0, Group = 0;
  __user_cap_data_struct Capabilities[2] = {};
};

} // namespace footfall::rt::subject

#endif
